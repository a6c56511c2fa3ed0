// Prepares one agent, starts its worker, and follows that to its end.
import { runnerFor } from '../../adapters/registry';
import type { Worker } from '../../adapters/runner';
import { capOf, type Launch } from '../../shared/mission/launched';
import { resumption } from '../../shared/mission/resumption';
import { modelOf, needsPayer, runnerOf } from '../../shared/mission/runners';
import type { MissionAgent } from '../../shared/mission/schema';
import { maskSecrets } from '../../state/secrets';
import { activityLogger } from './activity-log';
import { briefFor } from './briefing';
import type { MissionHost } from './host';
import type { Launches } from './launches';
import { prepare } from './prepare';
import { endWorker } from './worker-end';

/** The reason with which a worker is ended that only waits. */
export const REST = Symbol('rest');

export const markOf = (launch: Launch, agentId: string, attempt: number): string =>
  `${launch.id}-${launch.members.findIndex((member) => member.agentId === agentId)}-${attempt}`;

interface WorkerOrder {
  host: MissionHost;
  launches: Launches;
  missionId: string;
  agent: MissionAgent;
  signal: AbortSignal;
  onStart(worker: Worker): void;
  onDelay(note: string | null): void;
}

export async function runWorker({ host, launches, missionId, agent, signal, onStart, onDelay }: WorkerOrder) {
  const launch = launches.get(missionId);
  const { mission } = launch;
  const { costUsd: spent, attempts } = launches.member(missionId, agent.id);
  launches.changeMember(missionId, agent.id, { state: 'running', attempts: attempts + 1, error: null });
  const cap = capOf(mission, agent);
  const usesKey = launch.backend === 'api' && needsPayer([runnerOf(mission, agent)]);
  const apiKey = usesKey ? await host.apiKey() : null;
  if (usesKey && !apiKey) throw new Error('No API key is set. Save one in Settings.');
  const assignment = await prepare({ host, launches, missionId, agent, signal });
  const runner = await runnerFor(runnerOf(mission, agent), host.settings());
  const account = apiKey ? null : (launches.get(missionId).paidBy ?? (await runner.findAccount()));
  if (account && account !== launch.paidBy) launches.change(missionId, { paidBy: account });
  signal.throwIfAborted();

  const log = activityLogger(host, missionId, agent.id);
  const ending = { host, launches, missionId, agentId: agent.id, assignment, log };
  if (cap !== undefined && spent >= cap) return endWorker(ending, { cause: '', kind: 'cap' });
  const record = host.record(agent.id);
  const session = record?.conversation?.session;
  const resumes = record && session && runner.canResume(session) ? session : null;
  const otherwise = (): string => briefFor(host, launch, agent, assignment);
  const worker = runner.startWorker({
    agentId: agent.id,
    brief: record && resumes ? resumption(record, assignment) : otherwise(),
    // A terminal may still have that conversation open.
    resume: resumes ? { session: resumes, copy: record?.conversation?.wakes === true, otherwise } : null,
    cwd: assignment.folder,
    alsoReads: assignment.inputs.copy ? [assignment.inputs.copy] : [],
    stateDir: host.folder.root,
    mark: markOf(launch, agent.id, attempts + 1),
    model: modelOf(mission, agent),
    spentUsd: spent,
    budgetUsd: cap === undefined ? undefined : cap - spent,
    permissionMode: mission.permission_mode ?? 'default',
    allow: mission.allow ?? [],
    apiKey,
    account,
    onActivity: log,
    onDelay,
    onCost: (usd) =>
      host.problems.attempt('cost', () => launches.changeMember(missionId, agent.id, { costUsd: spent + usd })),
  });
  onStart(worker);
  log(`Worker ${attempts + 1} ${resumes ? 'took up the conversation' : 'started'}.`);
  signal.addEventListener('abort', () => worker.stop());
  const end = await worker.ended;
  await endWorker(ending, {
    ...end,
    kind: signal.reason === REST ? 'rested' : end.kind,
    cause: maskSecrets(end.cause),
  });
}
