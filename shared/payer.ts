import { DEFAULT_RUNNER } from './runners';

export const BACKENDS = ['api', 'claude'] as const;
export type BackendName = (typeof BACKENDS)[number];

/** What the agents' program pays with, when it is left to its own settings. */
export const ACCOUNTS = ['login', 'key', 'key-helper', 'token', 'cloud'] as const;
export type Account = (typeof ACCOUNTS)[number];

export const ACCOUNT_WORDS: Record<Account, string> = {
  login: `your ${DEFAULT_RUNNER.name} login`,
  key: `the API key in ${DEFAULT_RUNNER.name}'s settings`,
  'key-helper': `the key helper in ${DEFAULT_RUNNER.name}'s settings`,
  token: `the gateway token that ${DEFAULT_RUNNER.name} is set to use`,
  cloud: `the cloud account that ${DEFAULT_RUNNER.name} is set to use`,
};

export const payerName = (backend: BackendName, account: Account | null | undefined): string =>
  backend === 'api' ? 'your API key' : ACCOUNT_WORDS[account ?? 'login'];

export type KeySource = 'saved' | 'environment' | null;

/** `ask`: both back ends are available, and the operator has not chosen yet. */
export type Payer = { account: Account | null } & (
  { kind: 'ready'; backend: BackendName } | { kind: 'ask' } | { kind: 'none'; help: string }
);

export function payerWords(payer: Payer | null): string {
  if (!payer) return 'checking who pays';
  if (payer.kind === 'ready') return `paid by ${payerName(payer.backend, payer.account)}`;
  return payer.kind === 'ask' ? 'asks who pays' : 'not set up';
}

export const BOTH_CAN_PAY = `Both an API key and a ${DEFAULT_RUNNER.name} login are available.`;
