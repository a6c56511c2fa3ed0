// What the pane and history both show.
import { CodeReview } from '../review/index';
import type { StageContent } from '../../shared/card';
import { plural } from '../../shared/text';
import type { Findings, Review } from '../../shared/verdict';
import { FileList, hasFiles } from '../attachments/file-list';
import type { CodeReviewProps } from '../review/code-review';
import { Markdown } from './markdown';
import { Output } from './output';

export function ReviewBox({ review: { verdict, notes, by, tokens } }: { review: Review }) {
  return (
    <section className={`box review ${verdict}`}>
      <h3>
        <span className={`verdict ${verdict}`}>{verdict}</span>{' '}
        <span className="muted">
          by {by}
          {tokens !== null && ` · ${plural(tokens, 'token')}`}
        </span>
      </h3>
      <Markdown text={notes} />
    </section>
  );
}

export function FindingsBox({ findings: { question, text, tokens } }: { findings: Findings }) {
  return (
    <>
      <p className="muted">
        {question ? <q dir="auto">{question}</q> : 'General research'} · {plural(tokens, 'token')}
      </p>
      <Markdown text={text} />
    </>
  );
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
