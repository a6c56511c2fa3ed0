import { TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Card, PaneContent } from '../../shared/card';
import { NEED_WORDS } from '../../shared/supervision/needs';
import { refOf } from '../actions';
import { jobWords } from '../agents/card-news';
import { FileList, hasFiles } from '../attachments/file-list';
import { usePassageDrafts } from '../passages/use-passage-drafts';
import { CodeReview } from '../review/index';
import { set, shownKey, useStore } from '../store';
import { useReply } from '../ui/use-reply';
import { Activity } from './activity';
import { Answers } from './answers';
import { Diff } from './diff';
import { EvidenceView } from './evidence';
import { Grants } from './grants';
import { Markdown } from './markdown';
import { Output } from './output';
import { EvidenceStrip, PaneHead } from './pane-head';
import { RequestBox } from './permission-request';
import { FindingsBox, Gist, ReviewBox, ReviewUnderWay, StageView } from './sections';
import { firstTab, TabList, type Tab } from './tabs';
import { madeVisibleInProse } from './visible';

const GATES_REMEMBERED = 500;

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

function Summary({ card, content }: { card: Card; content: PaneContent }) {
  const { work, review, check } = content;
  const passages = usePassageDrafts(card, content);
  return (
    <>
      {review && <ReviewBox review={review} />}
      {check && (
        <p className="box">
          <strong>The plan asks you to check:</strong> <bdi>{check}</bdi>
        </p>
      )}
      <Gist work={work} />
      {'output' in work ? <Output work={work} {...passages} /> : <p className="muted">{work.problem}</p>}
    </>
  );
}

function panelsOf(card: Card, content: PaneContent): Record<Tab, ReactNode> {
  const { work, findings, sentBack, stage, evidence, grants } = content;
  const { id: agentId, gate, connected } = card;
  const source = gate ? ({ of: 'gate', agentId, hash: gate.hash } as const) : ({ of: 'so-far', agentId } as const);
  return {
    Summary: <Summary card={card} content={content} />,
    Code: (gate ? gate.code : connected && card.state !== 'done') && (
      <CodeReview source={source} sentNote={sentBack} review={content.review} />
    ),
    Checks: evidence && (
      <EvidenceView agentId={agentId} evidence={evidence} gate={gate?.answers.length ? refOf(card) : null} />
    ),
    Files: 'files' in work && hasFiles(work.files) && <FileList files={work.files} />,
    Changes: sentBack !== null && gate && <RedoChanges agentId={agentId} content={content} />,
    Research: findings.length > 0 && <FindingsBox findings={findings} />,
    Activity: connected && <Activity card={card} />,
    Rules: grants.length > 0 && <Grants agentId={agentId} grants={grants} />,
    Earlier: stage > 1 && <EarlierStages agentId={agentId} before={stage} />,
  };
}

/** What stands between the agent and its work, above whichever tab is open. */
function Notices({
  card,
  content,
  error,
}: {
  card: Card;
  content: PaneContent | undefined;
  error: string | undefined;
}) {
  const { gate, need } = card;
  const problems = [error, card.error, gate?.job?.error && jobWords(gate.job)].filter(
    (text) => typeof text === 'string',
  );
  const warnings = [...card.warnings, gate?.holdUp].filter(Boolean);
  if (!problems.length && !warnings.length && !need && !card.requests.length) return null;
  return (
    <div
      className={`notices${card.requests.length ? ' asking' : ''}`}
      tabIndex={0}
      role="group"
      aria-label="What needs you"
    >
      {problems.map((text) => (
        <p key={text} className="box problem" dir="auto">
          {madeVisibleInProse(text)}
        </p>
      ))}
      {need && !card.error && (
        <p className="box lines permission" dir="auto">
          <strong>It {NEED_WORDS[need.cause].says}.</strong> {madeVisibleInProse(need.text)}
        </p>
      )}
      {warnings.map((text) => (
        <p key={text} className="warning">
          <TriangleAlert /> {text}
        </p>
      ))}
      {content?.requests.map((request) => (
        <RequestBox key={request.id} card={card} request={request} />
      ))}
    </div>
  );
}

/** The operator asked for a verdict or findings, so each comes up as it arrives, unless they are at work in a tab. */
function useTab(card: Card, content: PaneContent | undefined): [Tab | null, (tab: Tab) => void] {
  const now = {
    work: `${card.stage}:${card.gate?.id}`,
    review: content?.review?.notes,
    findings: content?.findings.length,
  };
  const [state, setState] = useState<typeof now & { tab: Tab | null; loaded: boolean }>({
    ...now,
    tab: null,
    loaded: false,
  });
  const sameWork = state.work === now.work;
  if (content && (!state.loaded || !sameWork || state.review !== now.review || state.findings !== now.findings)) {
    const news =
      now.findings && now.findings !== state.findings
        ? 'Research'
        : now.review && now.review !== state.review
          ? 'Summary'
          : null;
    const busy = document.getElementById('output')?.contains(document.activeElement);
    const tab = !sameWork ? null : state.loaded && !busy ? (news ?? state.tab) : state.tab;
    setState({ ...now, tab, loaded: true });
  }
  return [sameWork ? state.tab : null, (tab) => setState({ ...state, tab })];
}

function Loaded({ card }: { card: Card }) {
  const { id, gate, revision } = card;
  const { value: content, error, current } = useReply('readPane', { agentId: id }, revision);
  const shown = current && content && content.hash === (gate?.hash ?? null) ? shownKey(card) : null;
  const paneOnly = useStore((store) => store.paneOnly);
  useEffect(() => {
    const isSeen = shown && gate && document.getElementById('output')?.checkVisibility();
    set(({ seen }) => ({
      shown,
      seen: isSeen && !seen.has(shown) ? new Set([...seen, shown].slice(-GATES_REMEMBERED)) : seen,
    }));
    return () => set({ shown: null });
  }, [shown, paneOnly, gate]);

  const [chosen, choose] = useTab(card, content);
  const panels = content && panelsOf(card, content);
  const tabs = (Object.keys(panels ?? {}) as Tab[]).filter((name) => panels?.[name]);
  const tab = [chosen, content && firstTab(card, content)].find((each) => each && tabs.includes(each)) ?? 'Summary';
  return (
    <>
      <PaneHead card={card} />
      {gate && <EvidenceStrip gate={gate} onOpen={choose} />}
      {gate?.gist && !gate.verdict && tab !== 'Summary' && (
        <p className="account muted" dir="auto">
          <strong>The agent says:</strong> {madeVisibleInProse(gate.gist)}
        </p>
      )}
      {content?.check && tab !== 'Summary' && (
        <p className="account muted" title={content.check}>
          <strong>To check:</strong> <bdi>{content.check}</bdi>
        </p>
      )}
      {gate && <ReviewUnderWay gate={gate} />}
      <Notices card={card} content={content} error={error} />
      {panels && <TabList tabs={tabs} tab={tab} onChoose={choose} />}
      <div
        key={`${content?.stage}:${content?.hash}:${tab}`}
        id="output"
        className={`pane-body ${tab}`}
        tabIndex={0}
        role="tabpanel"
        aria-label={tab}
        onFocus={() => panels && choose(tab)}
      >
        {panels?.[tab]}
      </div>
      <Answers card={card} ready={shown !== null} messages={content?.messages ?? []} />
    </>
  );
}

export function Pane({ agentId }: { agentId: string }) {
  const card = useStore(({ cards }) => cards.get(agentId));
  return card ? <Loaded card={card} /> : null;
}
