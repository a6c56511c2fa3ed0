// What the pane and history both show.
import { CodeReview } from '../review/index';
import type { GateView, StageContent } from '../../shared/card';
import { isUnfinished } from '../../shared/evidence/evidence';
import { budgetWords, spentWords } from '../../shared/review-budget';
import { plural } from '../../shared/text';
import type { Findings, Review } from '../../shared/verdict';
import { FileList, hasFiles } from '../attachments/file-list';
import type { CodeReviewProps } from '../review/code-review';
import { Markdown } from './markdown';
import { Output } from './output';

export function ReviewBox({ review: { verdict, notes, by, tokens, turns } }: { review: Review }) {
  return (
    <section className={`box review ${verdict}`}>
      <h3>
        <span className={`verdict ${verdict}`}>{verdict}</span>{' '}
        <span className="muted">
          by {by}
          {tokens !== null && ` · ${turns ? spentWords(turns, tokens) : plural(tokens, 'token')}`}
        </span>
      </h3>
      <Markdown text={notes} />
    </section>
  );
}

export function ReviewUnderWay({ gate: { job, checks } }: { gate: GateView }) {
  if (job?.kind !== 'review' || job.error) return null;
  const waits = job.queued && checks.some(isUnfinished);
  return (
    <p className="account muted">
      {waits ? 'The review starts when the checks have ended. It' : 'The review'} takes {budgetWords()}.
    </p>
  );
}

/** The newest comes first, since it is the one that the operator is waiting for. */
export function FindingsBox({ findings }: { findings: Findings[] }) {
  return findings
    .map(({ question, text, tokens }, at) => (
      <section key={at} className="box" aria-label={`Research ${at + 1}`}>
        <p>
          <strong>{question ? <q dir="auto">{question}</q> : 'General research'}</strong>{' '}
          <span className="muted">· {plural(tokens, 'token')}</span>
        </p>
        <Markdown text={text} />
      </section>
    ))
    .toReversed();
}

export function Gist({ work }: { work: StageContent }) {
  if (!('output' in work)) return null;
  const parts = Object.entries({ Summary: work.output.summary, Confidence: work.output.confidence }).filter(
    ([, text]) => text,
  );
  if (!parts.length) return null;
  return (
    <section className="box gist">
      {parts.map(([title, text]) => (
        <div key={title}>
          <h3>{title}</h3>
          <Markdown text={text} files={work.files} />
        </div>
      ))}
    </section>
  );
}

export function StageView({ work, ...code }: { work: StageContent } & CodeReviewProps) {
  if ('problem' in work) return <p className="muted">{work.problem}</p>;
  return (
    <>
      <Gist work={work} />
      <Output work={work} />
      {hasFiles(work.files) && (
        <section aria-label="Files">
          <h3>Files</h3>
          <FileList files={work.files} />
        </section>
      )}
      {work.hasCode && <CodeReview {...code} />}
    </>
  );
}
