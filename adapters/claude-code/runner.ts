import type { Runner } from '../runner';
import { findClaude } from './find';
import { findAccount } from './login';
import { hasTranscript } from './transcript';
import { ClaudeWorker } from './worker';

/** Throws if Claude Code is not installed. */
export function claudeRunner(claudePath: string): Runner {
  const claude = findClaude(claudePath);
  return {
    findAccount: () => findAccount(claudePath),
    canResume: hasTranscript,
    startWorker: (spec) => new ClaudeWorker(claude, spec),
  };
}
