/** The most that the self-test's worker may spend. */
export const SELF_TEST_USD = 0.5;

export interface SelfTestStep {
  name: string;
  ok: boolean;
  detail: string;
}
