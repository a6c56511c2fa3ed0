// What a mission file implies for each agent.
import { keyOf, parseDependency, type Dependency } from '../names';
import type { Assignment } from './assignment';
import type { Mission, MissionAgent, MissionStage } from './schema';

export const DEFAULT_PARALLEL = 3;
export const DEFAULT_RETRIES = 1;

export const dependenciesOf = (agent: MissionAgent): Dependency[] =>
  (agent.after ?? []).flatMap((text) => parseDependency(text) ?? []);

export const agentIn = (mission: Mission, agentId: string): MissionAgent | undefined =>
  mission.agents.find(({ id }) => keyOf(id) === keyOf(agentId));

export const hasWorktree = (mission: Mission, agent: MissionAgent): boolean =>
  agent.worktree ?? mission.worktree ?? false;

export const asksForGate = ({ gate, check, run = [] }: MissionStage): boolean => Boolean(gate || check || run.length);

/** Work that others start from, or that gets merged, needs an approval whether or not the file says so. */
function impliedGates(mission: Mission, agent: MissionAgent): Map<number, string> {
  const implied = new Map<number, string>();
  if (hasWorktree(mission, agent)) implied.set(agent.stages.length, 'its code can be merged');
  for (const other of mission.agents) {
    for (const { agentId, stage } of dependenciesOf(other)) {
      if (keyOf(agentId) === keyOf(agent.id)) implied.set(stage ?? agent.stages.length, `${other.id} starts from it`);
    }
  }
  return implied;
}

export function stagesOf(mission: Mission, agent: MissionAgent): Assignment['stages'] {
  const implied = impliedGates(mission, agent);
  return agent.stages.map((stage, at) => ({
    label: stage.label,
    check: stage.check ?? '',
    gate: asksForGate(stage) || implied.has(at + 1),
    run: [stage.run ?? []].flat(),
    retries: stage.retries ?? DEFAULT_RETRIES,
    after: stage.after ?? [],
  }));
}

export const usesWorktrees = (mission: Mission): boolean => mission.agents.some((agent) => hasWorktree(mission, agent));

export const setupOf = ({ setup = [] }: Mission): string[] => [setup].flat();

/** What the file implies and does not say. */
export function missionNotes(mission: Mission): string[] {
  const gates = mission.agents.flatMap((agent) =>
    [...impliedGates(mission, agent)].flatMap(([stage, why]) => {
      const written = agent.stages[stage - 1];
      return written && asksForGate(written) ? [] : [`Stage ${stage} of ${agent.id} will be a gate, because ${why}.`];
    }),
  );
  const idle = setupOf(mission).length > 0 && !usesWorktrees(mission);
  return idle ? [...gates, 'The set-up will not run: it is for worktrees, and no agent has one.'] : gates;
}
