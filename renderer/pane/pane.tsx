import { useEffect, useState } from 'react';
import type { Card, PaneContent } from '../../shared/card';
import { NEED_WORDS } from '../../shared/supervision/needs';
import { refOf } from '../actions';
import { jobWords } from '../agents/card-news';
import { StateLabel } from '../agents/state-label';
import { FileList, hasFiles } from '../attachments/file-list';
import { shownKey } from '../keyboard';
import { usePassageDrafts } from '../passages/use-passage-drafts';
import { CodeReview } from '../review/index';
import { set, useStore } from '../store';
import { useReply } from '../ui/use-reply';
import { Activity } from './activity';
import { Answers } from './answers';
import { Diff } from './diff';
import { EvidenceView } from './evidence';
import { Grants } from './grants';
import { Markdown } from './markdown';
import { Output } from './output';
import { RequestBox } from './permission-request';
import { FindingsBox, Gist, ReviewBox, ReviewUnderWay, StageView } from './sections';

function RedoChanges({ agentId, content }: { agentId: string; content: PaneContent }) {
  const { value, error } = useReply('readRedoDiff', { agentId }, content.hash);
  return (
    <>
      <section className="box">
        <h3>Why it was sent back</h3>
        <Markdown text={content.sentBack || 'No notes were given.'} />
      </section>
      {error && <p className="warning">{error}</p>}
      {value !== undefined && <Diff text={value} empty="The output is the same as the one that was sent back." />}
    </>
  );
}

function EarlierStages({ agentId, before }: { agentId: string; before: number }) {
  const [stage, setStage] = useState(before - 1);
  const { value } = useReply('readStage', { agentId, stage });
  return (
    <>
      <select aria-label="Earlier stage" value={stage} onChange={({ target }) => setStage(Number(target.value))}>
        {Array.from({ length: before - 1 }, (_, at) => (
          <option key={at} value={at + 1}>
            Stage {at + 1}
          </option>
        ))}
      </select>
      {value && <StageView work={value} source={{ of: 'stage', agentId, stage }} />}
    </>
  );
}

function Tabs({ card, content }: { card: Card; content: PaneContent }) {
  const { work, findings, sentBack, stage } = content;
  const { id: agentId, gate, connected } = card;
  const source = gate ? ({ of: 'gate', agentId, hash: gate.hash } as const) : ({ of: 'so-far', agentId } as const);
  const passages = usePassageDrafts(card, content);
  const panels = {
    Output: 'output' in work ? <Output work={work} {...passages} /> : <p className="muted">{work.problem}</p>,
    Code: (gate ? gate.code : connected && card.state !== 'done') && (
      <CodeReview source={source} sentNote={sentBack} review={content.review} />
    ),
    Checks: content.evidence && (
      <EvidenceView
        agentId={card.id}
        evidence={content.evidence}
        gate={card.gate?.answers.length ? refOf(card) : null}
      />
    ),
    Files: 'files' in work && hasFiles(work.files) && <FileList files={work.files} />,
    Changes: sentBack !== null && card.gate && <RedoChanges agentId={card.id} content={content} />,
    Research: findings.length > 0 && <FindingsBox findings={findings} />,
    Activity: card.connected && <Activity card={card} />,
    Rules: content.grants.length > 0 && <Grants agentId={card.id} grants={content.grants} />,
    Earlier: stage > 1 && <EarlierStages agentId={card.id} before={stage} />,
  };
  type Tab = keyof typeof panels;
  const tabs = (Object.keys(panels) as Tab[]).filter((name) => panels[name]);
  // The operator asked for the findings, so they come up when they arrive.
  const [choice, setChoice] = useState<{ tab: Tab; findings: number } | null>(null);
  const wanted =
    choice && choice.findings === findings.length
      ? choice.tab
      : findings.length
        ? 'Research'
        : 'problem' in work && !card.gate
          ? 'Activity'
          : 'Output';
  const tab = tabs.includes(wanted) ? wanted : 'Output';
  return (
    <>
      <div className="tabs" role="tablist" aria-label="Content">
        {tabs.map((name) => (
          <button
            key={name}
            role="tab"
            aria-selected={name === tab}
            onClick={() => setChoice({ tab: name, findings: findings.length })}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab}>
        {panels[tab]}
      </div>
    </>
  );
}

function Loaded({ card }: { card: Card }) {
  const { id, gate, stage, revision } = card;
  const { value: content, error, current } = useReply('readPane', { agentId: id }, revision);
  const shown = current && content && content.hash === (gate?.hash ?? null) ? shownKey(card) : null;
  useEffect(() => {
    set({ shown });
    return () => set({ shown: null });
  }, [shown]);

  return (
    <>
      <div className="pane-head">
        <button className="back" onClick={() => set({ paneOnly: false })}>
          ← Agents
        </button>
        <h2>
          {id}{' '}
          <span className="muted">
            · stage {stage} of {card.totalStages}
          </span>
        </h2>
        <StateLabel card={card} />
      </div>
      <div id="output" className="pane-body" tabIndex={0} role="group" aria-label="Stage output">
        <p className="pane-task" dir="auto">
          {card.task}{' '}
          <span className="muted">
            {[card.stageLabel, card.mission, card.project].map((part) => part && ` · ${part}`)}
          </span>
        </p>
        {[error, card.error, gate?.job?.error && jobWords(gate.job)].filter(Boolean).map((text) => (
          <p key={text} className="box problem" dir="auto">
            {text}
          </p>
        ))}
        {card.need && !card.error && (
          <p className="box lines" dir="auto">
            <strong>It {NEED_WORDS[card.need.cause].says}.</strong> {card.need.text}
          </p>
        )}
        {[...card.warnings, gate?.holdUp].filter(Boolean).map((text) => (
          <p key={text} className="warning">
            ⚠ {text}
          </p>
        ))}
        {content?.requests.map((request) => (
          <RequestBox key={request.id} card={card} request={request} />
        ))}
        {gate && <ReviewUnderWay gate={gate} />}
        {content?.review && <ReviewBox review={content.review} />}
        {content?.check && (
          <p className="box">
            <strong>Check:</strong> <bdi>{content.check}</bdi>
          </p>
        )}
        {content && <Gist work={content.work} />}
        {content && <Tabs key={`${content.stage}:${content.hash}`} card={card} content={content} />}
      </div>
      <Answers card={card} ready={shown !== null} messages={content?.messages ?? []} />
    </>
  );
}

export function Pane({ agentId }: { agentId: string }) {
  const card = useStore(({ cards }) => cards.get(agentId));
  return card ? <Loaded card={card} /> : null;
}
