// A question with its options, or a plan, as the agent put it.
import { useState } from 'react';
import type { Card } from '../../shared/card';
import type { Question } from '../../shared/tool-call';
import { answerRequest } from '../actions';
import { noteKey, useStore } from '../store';
import { DecideButton } from '../ui/decide-button';
import { Markdown } from './markdown';
import { madeVisible } from './visible';

interface Asking {
  card: Card;
  requestId: string;
  answerable: boolean;
}

const IN_TERMINAL = <span className="muted">Answer it in its terminal.</span>;

export function Questions({ card, requestId, answerable, questions }: Asking & { questions: Question[] }) {
  const [picked, setPicked] = useState<string[][]>(questions.map(() => []));
  const typed = useStore(({ drafts }) => drafts[noteKey(card.id)]?.trim() ?? '');
  const choices = picked.map((labels) => labels.join(', ') || typed);
  function toggle(at: number, label: string): void {
    const before = questions[at]?.multiple ? (picked[at] ?? []) : [];
    setPicked(picked.with(at, before.includes(label) ? before.filter((each) => each !== label) : [...before, label]));
  }
  return (
    <section className="box permission questions" aria-label="Its question">
      {questions.map(({ question, multiple, options }, at) => (
        <fieldset key={question} disabled={!answerable}>
          <legend dir="auto">{madeVisible(question)}</legend>
          {options.map(({ label, description, preview }) => (
            <label key={label}>
              <input
                type={multiple ? 'checkbox' : 'radio'}
                name={`${requestId}-${at}`}
                checked={picked[at]?.includes(label)}
                onChange={() => toggle(at, label)}
              />
              <span dir="auto">
                <strong>{madeVisible(label)}</strong> <span className="muted">{madeVisible(description)}</span>
                {preview && <pre>{madeVisible(preview)}</pre>}
              </span>
            </label>
          ))}
        </fieldset>
      ))}
      <div className="buttons">
        {answerable ? (
          <>
            <DecideButton
              agentId={card.id}
              className="primary"
              onPress={() => void answerRequest(card, requestId, { allow: true, choices })}
            >
              Answer
            </DecideButton>
            <DecideButton agentId={card.id} onPress={() => void answerRequest(card, requestId, { allow: false })}>
              Decline
            </DecideButton>
            <span className="muted">Or write your own answer below.</span>
          </>
        ) : (
          IN_TERMINAL
        )}
      </div>
    </section>
  );
}

export function Plan({ card, requestId, answerable, plan }: Asking & { plan: string }) {
  return (
    <section className="box permission questions" aria-label="Its plan">
      <h3>Its plan</h3>
      <Markdown text={plan || 'The plan is empty.'} />
      <div className="buttons">
        {answerable ? (
          <>
            <DecideButton
              agentId={card.id}
              className="primary"
              onPress={() => void answerRequest(card, requestId, { allow: true })}
            >
              Approve plan
            </DecideButton>
            <DecideButton agentId={card.id} onPress={() => void answerRequest(card, requestId, { allow: false })}>
              Keep planning
            </DecideButton>
            <span className="muted">A note below goes with either.</span>
          </>
        ) : (
          IN_TERMINAL
        )}
      </div>
    </section>
  );
}
