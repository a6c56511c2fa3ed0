import type { Card } from '../../shared/card';
import { duration } from '../../shared/text';
import { useNow } from '../ui/use-now';

const MINUTE_MS = 60_000;
const TICK_MS = 15_000;

function Elapsed({ since }: { since: number }) {
  const elapsed = useNow(TICK_MS) - since;
  return elapsed < MINUTE_MS ? '<1 min' : duration(elapsed);
}

const LABELS = {
  'needs-you': '● needs you',
  sent: '➜ sent',
  starting: '○ starting',
  working: '○ working',
  checking: '○ checking',
  waiting: '◌ waiting for other work',
  quiet: '◌ quiet for',
  gone: '✕ process gone',
  paused: '■ paused',
  error: '✕ error',
  stopped: '■ stopped',
  done: '✓ complete',
};

export function StateLabel({ card: { state, since } }: { card: Card }) {
  return (
    <span className={`state ${state}`}>
      {LABELS[state]}
      {state === 'needs-you' && ' ·'}{' '}
      {(state === 'needs-you' || state === 'quiet') && since !== null && <Elapsed since={since} />}
    </span>
  );
}
