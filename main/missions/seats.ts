// Gets one agent of a mission ready: its plan, its worktree and its brief.
import path from 'node:path';
import { addWorktree, combine, type Work } from '../../system/git';
import { isPast } from '../../shared/approval';
import { brief, type HandedOver } from '../../shared/mission/brief';
import { agentIn, dependenciesOf, hasWorktree, stagesOf } from '../../shared/mission/plan';
import type { Run } from '../../shared/mission/run';
import type { MissionAgent } from '../../shared/mission/schema';
import { dependencyName, keyOf, stageRef, type Dependency } from '../../shared/names';
import { PLAN_FORMAT, type AgentRecord, type Plan } from '../../shared/records';
import { readOutput, resolveRef } from '../../state/outputs';
import { readPrivate, writePrivate } from '../../state/private-file';
import { homeFile } from '../../state/settings-file';
import { stampOf } from '../../state/read';
import type { Supervisor } from '../supervisor/supervisor';

const BRIEF_OUTPUT_CHARS = 120_000;

export const worktreeOf = (run: Run, agentId: string) => ({
  dir: homeFile('worktrees', run.id, keyOf(agentId)),
  branch: `agenticos/${run.id}/${keyOf(agentId)}`,
});

export const logOf = ({ folder }: Supervisor, run: Run, agentId: string): string =>
  path.join(folder.dir('missions'), run.id, `${keyOf(agentId)}.log`);

export const recordOf = ({ observer }: Supervisor, agentId: string): AgentRecord | undefined =>
  observer.records.values.get(keyOf(agentId));

/** Goes by the agent's own record, which only an approval moves past a gate. */
export function isMet(supervisor: Supervisor, { agentId, stage }: Dependency): boolean {
  const record = recordOf(supervisor, agentId);
  return record !== undefined && isPast(record.row, stage);
}

export function approvedWork(supervisor: Supervisor, { agentId, stage }: Dependency): Work[] {
  const code = recordOf(supervisor, agentId)?.approvedCode.findLast((each) => each.stage <= (stage ?? Infinity));
  return code ? [{ agentId, commit: code.commit }] : [];
}

export function writeBlockedPlan({ folder }: Supervisor, run: Run, agent: MissionAgent): Plan {
  const waitsFor = dependenciesOf(agent).map(dependencyName);
  const plan: Plan = {
    missionId: run.id,
    mission: run.mission.name,
    domain: agent.domain,
    task: agent.task,
    stages: stagesOf(run.mission, agent),
    owns: agent.owns ?? [],
    folder: run.mission.workspace,
    base: null,
    blockedBy: waitsFor.length ? waitsFor : ['the launch'],
  };
  writePrivate(folder.fileOf('plans', agent.id), PLAN_FORMAT, plan);
  return plan;
}

/** Lets the agent start. Its worktree begins from the approved code of all that it depends on. */
export async function unblock(supervisor: Supervisor, run: Run, agent: MissionAgent): Promise<Plan> {
  const file = supervisor.folder.fileOf('plans', agent.id);
  const written = readPrivate(file, PLAN_FORMAT);
  if (written?.missionId === run.id && !written.blockedBy.length) return written;
  const plan: Plan = { ...writeBlockedPlan(supervisor, run, agent), blockedBy: [] };
  if (run.base && hasWorktree(run.mission, agent)) {
    const { workspace } = run.mission;
    const { dir, branch } = worktreeOf(run, agent.id);
    plan.base = await combine(
      workspace,
      run.base,
      dependenciesOf(agent).flatMap((each) => approvedWork(supervisor, each)),
    );
    plan.folder = await addWorktree(workspace, dir, branch, plan.base);
  }
  writePrivate(file, PLAN_FORMAT, plan);
  return plan;
}

export function briefFor(supervisor: Supervisor, run: Run, agent: MissionAgent, plan: Plan): string {
  const { folder, ledger } = supervisor;
  let room = BRIEF_OUTPUT_CHARS;
  /** The latest stages get the room first. */
  function outputsOf(agentId: string, upTo: number): HandedOver[] {
    const found: HandedOver[] = [];
    for (let stage = upTo; stage >= 1; stage--) {
      const ref = stageRef(agentId, stage);
      const file = resolveRef(folder, ref);
      if (!stampOf(file)) continue;
      const { text } = readOutput(folder, ref);
      const fits = text.length <= room;
      if (fits) room -= text.length;
      found.unshift({ title: `${agentId}, stage ${stage}`, file, text: fits ? text : null });
    }
    return found;
  }
  const known = ledger.memory.get(keyOf(agent.id));
  const row = recordOf(supervisor, agent.id)?.row ?? (run.adopted ? known?.row : undefined);
  const earlier = row ? outputsOf(agent.id, row.stage) : [];
  if (row && known?.sentBack?.stage === row.stage) {
    earlier.push({ title: `Why stage ${row.stage} was sent back`, file: '', text: known.sentBack.notes });
  }
  const approved = dependenciesOf(agent).flatMap(({ agentId, stage }) =>
    outputsOf(agentId, stage ?? agentIn(run.mission, agentId)?.stages.length ?? 0),
  );
  return brief(agent.id, plan, approved, earlier, row !== undefined);
}
