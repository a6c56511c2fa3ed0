import { useLayoutEffect, useRef, useState } from 'react';
import type { LandingChoice } from '../../shared/mission/landing';
import type { MemberView, MissionView } from '../../shared/mission/views';
import { costWords } from '../../shared/mission/runners';
import { act, confirm, continueAgent, stop, toast } from '../actions';
import { goTo, useStore } from '../store';
import { BusyButton } from '../ui/busy-button';
import { useNow } from '../ui/use-now';
import { useReply } from '../ui/use-reply';
import { DependencyPicture, memberWords } from './dependency-picture';
import { LandingDialog } from './landing-dialog';
import { ObstacleBox } from './obstacle';
import { BringUpToDate, OlderWork } from './older-work';

export function ActivityLog({ agentId }: { agentId: string }) {
  const { value } = useReply('readActivityLog', { agentId }, useNow(700));
  const ref = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
  }, [value]);
  return (
    <pre
      ref={ref}
      className="activity"
      role="log"
      aria-label={`Activity of ${agentId}`}
      tabIndex={0}
      onScroll={({ currentTarget: log }) =>
        (following.current = log.scrollHeight - log.scrollTop - log.clientHeight < 20)
      }
    >
      {value?.replace(/^\S+Z(?= )/gm, (time) => new Date(time).toLocaleTimeString()) || 'Nothing yet.'}
    </pre>
  );
}

function MemberRow({ member, mission }: { member: MemberView; mission: MissionView }) {
  const { agentId, state } = member;
  const card = useStore(({ cards }) => cards.get(agentId));
  const [logOpen, setLogOpen] = useState(false);
  const copy = async (): Promise<unknown> =>
    (await act('copyBrief', { agentId })) &&
    toast(`Copied. Paste it into an agent in your own terminal. The app will not start ${agentId} itself.`);
  return (
    <li aria-label={agentId}>
      <div className="member">
        <strong>{agentId}</strong>
        <bdi title={member.task}>
          {member.role && <span className="muted">{member.role} · </span>}
          {member.task}
        </bdi>
        <span className={state === 'halted' ? 'bad' : 'muted'}>{memberWords(member, mission.state !== 'running')}</span>
        <span>{costWords([member])}</span>
        <div className="buttons end">
          {card && <button onClick={() => goTo(agentId)}>Show agent</button>}
          {card &&
            (card.canStop || card.gate?.answers.includes('stop')) &&
            state !== 'halted' &&
            state !== 'queued' &&
            state !== 'preparing' && <button onClick={() => stop(card)}>Stop…</button>}
          {(state === 'preparing' || (state === 'working' && !card)) && (
            <BusyButton onPress={() => act('stopPreparing', { agentId })}>Stop</BusyButton>
          )}
          {state === 'halted' && <button onClick={() => continueAgent(agentId)}>Continue…</button>}
          {state === 'paused' && <BusyButton onPress={() => act('resumeAgent', { agentId })}>Resume</BusyButton>}
          {['manual', 'queued', 'paused', 'halted'].includes(state) && (
            <BusyButton onPress={copy}>Copy prompt</BusyButton>
          )}
          <button aria-expanded={logOpen} onClick={() => setLogOpen(!logOpen)}>
            Activity
          </button>
        </div>
      </div>
      {member.note && (
        <div className="member-note buttons">
          <span className="warning">{member.note}</span>
          {member.canRetry && <BringUpToDate missionId={mission.id} agentId={agentId} label="Try again" />}
        </div>
      )}
      <OlderWork missionId={mission.id} agentId={agentId} behind={member.behind} asked={member.catchingUp} />
      {member.error && <p className="bad lines">{member.error}</p>}
      {logOpen && <ActivityLog agentId={agentId} />}
    </li>
  );
}

function standingOf({ state, members, obstacles }: MissionView): string {
  const has = (...states: MemberView['state'][]): boolean => members.some((each) => states.includes(each.state));
  if (state === 'archiving') return '■ partly archived';
  const behind = members.some((each) => each.behind.length);
  if (members.every((each) => each.state === 'done')) return obstacles.length || behind ? '● needs you' : '✓ finished';
  if (state === 'paused') return '■ paused';
  if (has('queued', 'preparing', 'manual', 'working', 'at-gate')) return '○ running';
  return has('paused') && !has('needs-you', 'halted') ? '■ paused' : '● needs you';
}

export function MissionPanel({ mission }: { mission: MissionView }) {
  const { id: missionId, members, pullRequest } = mission;
  const paused = mission.state !== 'running';
  const halfArchived = mission.state === 'archiving';
  const [landing, setLanding] = useState<LandingChoice['as'] | null>(null);
  const finished = members.every(({ state }) => state === 'done');
  const early = finished ? '' : 'Not every agent has finished. ';
  const archive = (): void =>
    confirm(
      'Archive this mission?',
      `${early}Its plan, outputs and decisions move to one folder, and its cards are cleared. Unmerged work is kept.`,
      'Archive',
      () => void act('archiveMission', { missionId }),
    );
  return (
    <section className="mission box" aria-label={mission.name}>
      <div className="mission-head">
        <h2>{mission.name}</h2>
        <span>
          {standingOf(mission)} · {costWords(members)}
        </span>
        <div className="buttons end">
          {!finished && !halfArchived && mission.backend && (
            <BusyButton
              className={paused ? 'primary' : ''}
              onPress={() => act(paused ? 'resumeMission' : 'pauseMission', { missionId })}
            >
              {paused ? 'Resume' : 'Pause'}
            </BusyButton>
          )}
          {mission.hasApprovedCode && <button onClick={() => setLanding('merge')}>Merge…</button>}
          {mission.hasApprovedCode && <button onClick={() => setLanding('pull-request')}>Create pull request…</button>}
          <button onClick={archive}>Archive…</button>
        </div>
      </div>
      <p className="muted">
        <code>{mission.workspace}</code>
        {!mission.backend && ' · runs in your own terminals'}
      </p>
      {mission.workspaceMissing && (
        <div className="box problem buttons">
          <span>Its workspace folder has been moved or deleted.</span>
          <BusyButton onPress={() => act('findWorkspace', { missionId })}>Find workspace…</BusyButton>
        </div>
      )}
      {mission.notice && <p className="notice">{mission.notice}</p>}
      {pullRequest && (
        <div className="buttons">
          <button onClick={() => void act('openLink', { url: pullRequest })}>Open the pull request</button>
        </div>
      )}
      {mission.obstacles.map((obstacle) => (
        <ObstacleBox key={obstacle.agentId} missionId={missionId} obstacle={obstacle} />
      ))}
      {landing && <LandingDialog mission={mission} as={landing} onClose={() => setLanding(null)} />}
      <DependencyPicture members={members} paused={paused} />
      <ul className="members">
        {members.map((member) => (
          <MemberRow key={member.agentId} member={member} mission={mission} />
        ))}
      </ul>
    </section>
  );
}
