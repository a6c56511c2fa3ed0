// What a mission file implies for each agent.
import { dependenciesIn, dependencyName, keyOf, type Dependency } from '../names';
import type { Assignment } from './assignment';
import type { Mission, MissionAgent, MissionStage } from './schema';

export const DEFAULT_PARALLEL = 3;
export const DEFAULT_RETRIES = 1;

/** An agent's own `after` is that of its first stage. */
export const afterOf = (agent: MissionAgent, stage: number): string[] => [
  ...((stage === 1 && agent.after) || []),
  ...(agent.stages[stage - 1]?.after ?? []),
];

/** All that must be approved for the agent to get as far as a stage: by default, to start. */
export const dependenciesOf = (agent: MissionAgent, stage = 1): Dependency[] =>
  dependenciesIn([...new Set(agent.stages.slice(0, stage).flatMap((_, at) => afterOf(agent, at + 1)))]);

export const agentIn = (mission: Mission, agentId: string): MissionAgent | undefined =>
  mission.agents.find(({ id }) => keyOf(id) === keyOf(agentId));

export const hasWorktree = (mission: Mission, agent: MissionAgent): boolean =>
  agent.worktree ?? mission.worktree ?? false;

export const asksForGate = ({ gate, check, run = [] }: MissionStage): boolean => Boolean(gate || check || run.length);

/** Those with worktrees. An agent without one has no code to hand on, so it passes on what it came after. */
export function codeSourcesOf(mission: Mission, dependencies: Dependency[]): Dependency[] {
  const sources: Dependency[] = [];
  // Grows as it is walked.
  const reached = new Map(dependencies.map((each) => [dependencyName(each), each]));
  for (const dependency of reached.values()) {
    const other = agentIn(mission, dependency.agentId);
    if (other && hasWorktree(mission, other)) sources.push(dependency);
    else if (other)
      for (const next of dependenciesOf(other, dependency.stage ?? Infinity)) reached.set(dependencyName(next), next);
  }
  return sources;
}

/** Work that others start from, or that gets merged, needs an approval whether or not the file says so. */
function impliedGates(mission: Mission, agent: MissionAgent): Map<number, string> {
  const implied = new Map<number, string>();
  if (hasWorktree(mission, agent)) implied.set(agent.stages.length, 'its code can be merged');
  for (const other of mission.agents) {
    for (const { agentId, stage } of dependenciesOf(other, Infinity)) {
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
    after: at ? (stage.after ?? []) : [],
  }));
}

export const usesWorktrees = (mission: Mission): boolean => mission.agents.some((agent) => hasWorktree(mission, agent));

export const setupOf = ({ setup = [] }: Mission): string[] => [setup].flat();

/** What an agent sees of work that was done in the other kind of folder. */
function linkNotes(mission: Mission, agent: MissionAgent): string[] {
  const dependencies = dependenciesOf(agent, Infinity);
  const sources = codeSourcesOf(mission, dependencies).map(dependencyName);
  const own = hasWorktree(mission, agent);
  const others = own ? dependencies.map(dependencyName).filter((name) => !sources.includes(name)) : sources;
  if (!others.length) return [];
  const names = others.join(' and ');
  return own
    ? [`${agent.id} can read the files of ${names} in the workspace. They will not be in its worktree, or be merged.`]
    : [`${agent.id} has no worktree, so it will get the approved code of ${names} as a copy to read.`];
}

/** What the file implies and does not say. */
export function missionNotes(mission: Mission): string[] {
  const gates = mission.agents.flatMap((agent) =>
    [...impliedGates(mission, agent)].flatMap(([stage, why]) => {
      const written = agent.stages[stage - 1];
      return written && asksForGate(written) ? [] : [`Stage ${stage} of ${agent.id} will be a gate, because ${why}.`];
    }),
  );
  const idle = setupOf(mission).length > 0 && !usesWorktrees(mission);
  if (idle) return [...gates, 'The set-up will not run: it is for worktrees, and no agent has one.'];
  return [...gates, ...mission.agents.flatMap((agent) => linkNotes(mission, agent))];
}
