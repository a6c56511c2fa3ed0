import { DEFAULT_RUNNER } from './runners';

export const BACKENDS = ['api', 'claude'] as const;
export type BackendName = (typeof BACKENDS)[number];

export const PAYERS: Record<BackendName, string> = { api: 'your API key', claude: `your ${DEFAULT_RUNNER.name} login` };

export type KeySource = 'saved' | 'environment' | null;

/** `ask`: both back ends are available, and the operator has not chosen yet. */
export type Payer = { kind: 'ready'; backend: BackendName } | { kind: 'ask' } | { kind: 'none'; help: string };

export function payerWords(payer: Payer | null): string {
  if (!payer) return 'checking who pays';
  if (payer.kind === 'ready') return `paid by ${PAYERS[payer.backend]}`;
  return payer.kind === 'ask' ? 'asks who pays' : 'not set up';
}

export const BOTH_CAN_PAY = `Both an API key and a ${DEFAULT_RUNNER.name} login are available.`;
