// Sets one agent going again: after an error, a stop, a pause, a spent cap, or the end of its work.
import { runnerFor } from '../../adapters/registry';
import type { Continuation, Request } from '../../shared/ipc';
import { agentIn } from '../../shared/mission/implied';
import { capOf, type Launch } from '../../shared/mission/launched';
import { WORKER_STATES } from '../../shared/mission/members';
import { runnerOf, runnerOfWork } from '../../shared/mission/runners';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf } from '../../shared/names';
import { recordFromRow, release, reopen, takeUp } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { errorCodeIn } from '../../shared/row';
import { mayContinue, mayReopen } from '../../shared/supervision/condition';
import { dollars } from '../../shared/text';
import { changeRecord } from '../../state/records';
import { newId } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import { addMessage } from '../messages';
import type { MissionHost } from './host';
import type { Launches } from './launches';
import { adoption } from './launching';
import type { Scheduler } from './scheduler';
import { membersOf } from './views';

export interface MissionParts {
  host: MissionHost;
  launches: Launches;
  scheduler: Scheduler;
}

/** Resuming it for one agent's sake would start others too. */
export const holdsOthersBack = ({ state, members }: Launch, agentId: string): boolean =>
  state === 'paused' && members.some((each) => each.state === 'pending' && keyOf(each.agentId) !== keyOf(agentId));

function refuseIfPaused(launch: Launch, agentId: string): void {
  if (holdsOthersBack(launch, agentId))
    throw new Error(`The mission "${launch.mission.name}" is paused. Resume it under Missions.`);
}

function launchOf({ launches }: MissionParts, agentId: string): Launch {
  const launch = launches.holding(agentId);
  if (!launch) throw new Error(`${agentId} has no worker of ours. Pause it in its terminal.`);
  return launches.inProgress(launch.id);
}

function runnerNamed({ host, launches }: MissionParts, agentId: string): string {
  const mission = launches.holding(agentId)?.mission;
  return mission
    ? runnerOf(mission, agentIn(mission, agentId))
    : runnerOf({ runner: runnerOfWork(host.record(agentId)) });
}

/** A conversation that filled its context would only fill it again. */
async function whereItResumes(parts: MissionParts, agentId: string): Promise<Continuation['resumes']> {
  const { host } = parts;
  const { row, conversation } = host.record(agentId) ?? {};
  if (!row || !conversation || errorCodeIn(row) === 'ContextExhausted' || host.known(agentId)?.kind === 'file')
    return null;
  if (host.isInTerminal(agentId)) return 'terminal';
  const runner = await runnerFor(runnerNamed(parts, agentId), host.settings()).catch(() => null);
  return runner?.canResume(conversation.session) ? 'worker' : null;
}

export async function describeContinuation(parts: MissionParts, agentId: string): Promise<Continuation> {
  const { host, launches } = parts;
  await adoptLoginEnvironment();
  const launch = launches.holding(agentId);
  const agent = launch && agentIn(launch.mission, agentId);
  return {
    workspace: launch?.mission.workspace ?? host.record(agentId)?.owner?.cwd ?? '',
    runner: runnerNamed(parts, agentId),
    inMission: launch !== undefined,
    backend: launch?.backend ?? null,
    paidBy: launch?.paidBy ?? null,
    resumes: await whereItResumes(parts, agentId),
    spentUsd: launch ? launches.member(launch.id, agentId).costUsd : 0,
    capUsd: (agent && capOf(launch.mission, agent)) ?? null,
  };
}

function checkHalted({ host, launches }: MissionParts, held: Launch | undefined, agentId: string): void {
  const agent = host.current(agentId);
  const members = held ? membersOf(host, launches, launches.inProgress(held.id)) : [];
  if (members.some((each) => keyOf(each.agentId) === keyOf(agentId) && each.state === 'halted')) return;
  const worker = held && WORKER_STATES[launches.member(held.id, agentId).state];
  const situation = agent && !agent.hidden && host.situation(agentId, worker);
  if (!situation || !(mayContinue(situation) || mayReopen(situation)))
    throw new Error(`${agentId} is not halted, so there is nothing to continue.`);
}

/** Retry and Reopen are the same thing, after an error and after the last stage. */
export async function continueAgent(parts: MissionParts, request: Request<'continueAgent'>): Promise<void> {
  const { host, launches, scheduler } = parts;
  const { agentId, workspace, backend, note, fresh } = request;
  const held = launches.holding(agentId);
  checkHalted(parts, held, agentId);
  const reopens = host.known(agentId)?.row.status === 'complete';
  if (reopens && !note) throw new Error('Write a note first: it tells the agent what is still to do.');
  const freed = (record: AgentRecord): AgentRecord =>
    reopens ? reopen(record, record.row.stage_label) : release(record);
  const tell = (text: string, prepare: (record: AgentRecord) => AgentRecord): Promise<void> =>
    addMessage(host, host, agentId, reopens ? 'reopen' : 'message', text, prepare);

  await adoptLoginEnvironment();
  const resumes = fresh ? null : await whereItResumes(parts, agentId);
  if (resumes === 'terminal') {
    // Until its session stirs, it is as idle as it was.
    const halt = { cause: 'turn-ended', text: '', at: host.clock.now() } as const;
    return tell(note || 'Go on with your task.', (record) => ({ ...takeUp(freed(record)), owner: record.owner, halt }));
  }
  if (!backend) throw new Error(`The terminal of ${agentId} has closed. Open this again to give it a worker.`);
  if (held) refuseIfPaused(held, agentId);
  await runnerFor(runnerNamed(parts, agentId), host.settings());
  const launch = held ?? (await adoption(host, agentId, workspace, backend));
  await scheduler.stop(agentId);
  const row = host.current(agentId)?.row;
  // A note needs a record to wait in, and a file agent has none.
  if (note && row)
    await changeRecord(host.folder, agentId, (record) => record ?? recordFromRow(row, newId(), host.clock.now()));
  await tell(note, (record) => ({ ...freed(record), conversation: resumes && record.conversation }));
  const latest = held ? launches.get(launch.id) : launch;
  launches.save({ ...latest, state: 'running', backend: launch.backend ?? backend });
  launches.changeMember(launch.id, agentId, { state: 'pending', error: null });
}

/** Its worker ends, and its conversation and any open gate are kept. */
export async function pauseAgent(parts: MissionParts, agentId: string): Promise<void> {
  const { id } = launchOf(parts, agentId);
  const { state } = parts.launches.member(id, agentId);
  if (state === 'manual' || state === 'ended') throw new Error(`${agentId} has no worker to pause.`);
  parts.launches.changeMember(id, agentId, { state: 'paused' });
  await parts.scheduler.stop(agentId);
}

export async function resumeAgent(parts: MissionParts, agentId: string, capUsd?: number): Promise<void> {
  const { host, launches, scheduler } = parts;
  const { id } = launchOf(parts, agentId);
  const { state, costUsd } = launches.member(id, agentId);
  if (state !== 'paused' && state !== 'resting') throw new Error(`${agentId} is not paused.`);
  if (capUsd !== undefined && capUsd <= costUsd)
    throw new Error(`It has spent ${dollars(costUsd)} already, so the cap must be more than that.`);
  refuseIfPaused(launches.get(id), agentId);
  await scheduler.stop(agentId);
  await changeRecord(host.folder, agentId, (record) => record && release(record));
  host.current(agentId);
  const { mission } = launches.get(id);
  const raised = (agent: MissionAgent): MissionAgent =>
    capUsd !== undefined && keyOf(agent.id) === keyOf(agentId) ? { ...agent, budget_usd: capUsd } : agent;
  launches.change(id, { state: 'running', mission: { ...mission, agents: mission.agents.map(raised) } });
  launches.changeMember(id, agentId, { state: 'pending', error: null });
}
