// Opens a diff, and offers the other views of it.
import { useMemo, useState } from 'react';
import type { DiffIndex, DiffSource } from '../../shared/diff/views';
import type { Review } from '../../shared/verdict';
import { useReply } from '../ui/use-reply';
import { Session, SessionContext } from './session';
import { Viewer } from './viewer';

const EMPTY = {
  gate: 'No code has changed since the work began, or since the last approved gate.',
  since: 'No code has changed since you sent it back.',
  'so-far': 'No code has changed since the work began, or since the last approved gate.',
  stage: 'No code changed.',
  history: 'No code changed.',
};

export interface CodeReviewProps {
  source: DiffSource;
  /** The note of a send back, whose comments then stand beside their lines. */
  sentNote?: string | null;
  /** Its notes stand beside their lines, where they can be accepted. */
  review?: Review | null;
}

function Opened({ source, sentNote, review }: CodeReviewProps) {
  const [whole, setWhole] = useState(false);
  const [tries, setTries] = useState(0);
  const asked = source.of === 'gate' && !whole ? ({ ...source, of: 'since' } as const) : source;
  const { value, error, current } = useReply('openDiff', asked, tries);
  const { agentId } = source;
  const session = useMemo(
    () => (value ? new Session(agentId, JSON.parse(value) as DiffIndex) : null),
    [agentId, value],
  );
  const reload = (): void => setTries(tries + 1);
  if (error && current)
    return (
      <p className="box problem" role="alert">
        {error} <button onClick={reload}>Try again</button>
      </p>
    );
  if (!session)
    return (
      <p className="muted" aria-busy>
        Reading the changes…
      </p>
    );

  const { of, hasSince } = session.index;
  const choice = (
    <>
      {hasSince && (
        <span className="diff-choice" role="group" aria-label="Which changes">
          <button aria-pressed={of === 'since'} onClick={() => setWhole(false)}>
            Since you last looked
          </button>
          <button aria-pressed={of === 'gate'} onClick={() => setWhole(true)}>
            All changes
          </button>
        </span>
      )}
      {of === 'so-far' && (
        <button aria-busy={!current} onClick={() => current && reload()}>
          Refresh
        </button>
      )}
    </>
  );
  return (
    <SessionContext value={session}>
      <Viewer sentNote={sentNote ?? ''} placed={review?.placed} choice={choice} empty={EMPTY[of]} onReload={reload} />
    </SessionContext>
  );
}

/** One diff's files are never drawn under another's name. */
export const CodeReview = (props: CodeReviewProps) => <Opened key={JSON.stringify(props.source)} {...props} />;
