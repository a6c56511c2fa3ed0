import {
  Check,
  CircleAlert,
  CircleDashed,
  CircleDot,
  Hourglass,
  ListChecks,
  LoaderCircle,
  Pause,
  Send,
  Square,
  Unplug,
} from 'lucide-react';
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
  'needs-you': [CircleDot, 'needs you'],
  sent: [Send, 'sent'],
  starting: [CircleDashed, 'starting'],
  working: [LoaderCircle, 'working'],
  checking: [ListChecks, 'checking'],
  waiting: [Hourglass, 'waiting for other work'],
  queued: [Hourglass, 'waiting for its turn'],
  quiet: [CircleDashed, 'quiet for'],
  gone: [Unplug, 'process gone'],
  paused: [Pause, 'paused'],
  error: [CircleAlert, 'error'],
  stopped: [Square, 'stopped'],
  done: [Check, 'complete'],
} as const;

export function StateLabel({ card: { state, since } }: { card: Pick<Card, 'state' | 'since'> }) {
  const [Icon, words] = LABELS[state];
  const timed = (state === 'needs-you' || state === 'quiet') && since !== null;
  return (
    <span className={`state ${state}`}>
      <Icon />
      {words}
      {timed && (state === 'quiet' ? ' ' : ' · ')}
      {timed && <Elapsed since={since} />}
    </span>
  );
}
