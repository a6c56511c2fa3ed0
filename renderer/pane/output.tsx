import { useState } from 'react';
import type { StageContent } from '../../shared/card';
import { Passages, type PassageProps } from '../passages/passages';
import { Markdown } from './markdown';
import { PlainText } from './pieces';
import { madeVisibleInProse } from './visible';

/** A stage's work as it is drawn, or the whole file as it was written. */
export function Output({ work, ...passages }: { work: Exclude<StageContent, { problem: string }> } & PassageProps) {
  const [asWritten, setAsWritten] = useState(false);
  const toggle = (
    <button
      aria-pressed={asWritten}
      title="The exact text, with no formatting"
      onClick={() => setAsWritten(!asWritten)}
    >
      Source
    </button>
  );
  return (
    <Passages {...passages} tools={toggle}>
      {asWritten ? (
        <PlainText text={work.aroundWork.join(work.output.work)} reveal={madeVisibleInProse} />
      ) : (
        <Markdown text={work.output.work} files={work.files} />
      )}
    </Passages>
  );
}
