// A gate's evidence at a glance, the same on its card and in the pane.
import { Ban, Check, CircleDashed, FileDiff, LoaderCircle, Paperclip, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateView } from '../../shared/card';
import { clip, plural } from '../../shared/text';

const CHECKS = {
  passed: [Check, 'good'],
  failed: [X, 'bad'],
  running: [LoaderCircle, 'busy'],
  queued: [CircleDashed, 'muted'],
  cancelled: [Ban, 'warning'],
} as const;

export interface Mark {
  /** The pane's tab that has the whole of it. */
  tab: 'Summary' | 'Code' | 'Checks' | 'Files';
  tone: string;
  content: ReactNode;
}

export const codeOf = ({ code }: GateView) => (code && code !== 'reading' && code.files > 0 ? code : null);

/** Each thing that speaks against the work, the gravest first. */
export function objectionsOf(gate: GateView): { tab: Mark['tab']; tone: string; text: string }[] {
  const points = codeOf(gate)?.points.filter(({ undermines }) => undermines) ?? [];
  return [
    ...gate.flags.map(
      ({ weight, text }) => ({ tab: 'Checks', tone: weight === 'failed' ? 'bad' : 'warning', text }) as const,
    ),
    ...points.map(({ file, text }) => ({ tab: 'Code', tone: 'warning', text: `${file}: ${text}` }) as const),
  ];
}

export const hasFailure = ({ checks, flags }: GateView): boolean =>
  checks.some(({ state }) => state === 'failed') || flags.some(({ weight }) => weight === 'failed');

export function marksOf(gate: GateView): Mark[] {
  const code = codeOf(gate);
  const toLookAt = (code?.pointCount ?? 0) - (code?.points.filter(({ undermines }) => undermines).length ?? 0);
  const marks: (Mark | false | null)[] = [
    ...gate.checks.map(({ command, state }): Mark => {
      const [Icon, tone] = CHECKS[state];
      return {
        tab: 'Checks',
        tone,
        content: (
          <>
            <Icon /> {clip(command, 28)} {state}
          </>
        ),
      };
    }),
    code && {
      tab: 'Code',
      tone: 'muted',
      content: (
        <>
          <FileDiff /> {plural(code.files, 'file')} <span className="good">+{code.added}</span>{' '}
          <span className="bad">−{code.removed}</span>
        </>
      ),
    },
    toLookAt > 0 && {
      tab: 'Code',
      tone: 'muted',
      content: (
        <>
          <TriangleAlert /> {toLookAt} worth a look
        </>
      ),
    },
    gate.attachments > 0 && {
      tab: 'Files',
      tone: 'muted',
      content: (
        <>
          <Paperclip /> {plural(gate.attachments, 'attachment')}
        </>
      ),
    },
  ];
  return marks.filter((mark) => mark !== null && mark !== false);
}
