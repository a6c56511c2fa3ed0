import type * as z from 'zod/mini';
import { compileGlob, GlobIndex } from '../globs';
import { keyOf, parseDependency } from '../names';
import { clip, messageOf } from '../text';
import { agentIn, dependenciesOf, hasWorktree } from './implied';
import { KEYS, missionSchema, type Fault, type Mission, type MissionAgent } from './schema';

const MOST_FAULTS = 100;

export const keysAt = (depth: number): string[] => (depth === 0 ? KEYS.mission : depth <= 2 ? KEYS.agent : KEYS.stage);

function schemaFaults(issue: z.core.$ZodIssue): Fault[] {
  const path = issue.path as Fault['path'];
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(path.length).filter((key) => key !== '$schema');
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `"${clip(key, 60)}" is not a key here. The keys are ${known.join(', ')}.`,
    }));
  }
  const name = path.findLast((part) => typeof part === 'string') ?? 'the mission';
  const missing = issue.input === undefined && path.length > 0;
  return [{ path, message: missing ? `${name} is missing.` : `${name}: ${issue.message}.` }];
}

function dependencyFault(mission: Mission, agent: MissionAgent, text: string): string | null {
  const dependency = parseDependency(text);
  if (!dependency) return `"${text}" is not a dependency. Write AGENT-01, or AGENT-01:2 for one stage.`;
  const other = agentIn(mission, dependency.agentId);
  if (!other) return `${agent.id} comes after ${dependency.agentId}, which is not in this mission.`;
  if ((dependency.stage ?? 0) > other.stages.length) return `${other.id} has no stage ${dependency.stage}.`;
  if (hasWorktree(mission, agent) === hasWorktree(mission, other)) return null;
  return `${agent.id} could not see the code of ${other.id}, because only one of them has a worktree. Give both one, or neither.`;
}

function findCycle(mission: Mission): MissionAgent[] | null {
  const clear = new Set<MissionAgent>();
  const visit = (agent: MissionAgent, trail: MissionAgent[]): MissionAgent[] | null => {
    if (trail.includes(agent)) return [...trail.slice(trail.indexOf(agent)), agent];
    if (clear.has(agent)) return null;
    for (const { agentId } of dependenciesOf(agent)) {
      const other = agentIn(mission, agentId);
      const cycle = other && visit(other, [...trail, agent]);
      if (cycle) return cycle;
    }
    clear.add(agent);
    return null;
  };
  return mission.agents.reduce<MissionAgent[] | null>((found, agent) => found ?? visit(agent, []), null);
}

function ownershipFaults({ agents }: Mission): Fault[] {
  const faults: Fault[] = [];
  const claims = new GlobIndex<{ id: string; pattern: string }>();
  agents.forEach(({ id, owns = [] }, at) =>
    owns.forEach((pattern, index) => {
      const path = ['agents', at, 'owns', index];
      try {
        const glob = compileGlob(pattern);
        const rival = claims.overlapping(glob, (claim) => claim.id !== id);
        if (rival)
          faults.push({ path, message: `${id} owns "${pattern}", which overlaps "${rival.pattern}" of ${rival.id}.` });
        claims.add(glob, { id, pattern });
      } catch (error) {
        faults.push({ path, message: `${id} cannot own "${pattern}": ${messageOf(error)}.` });
      }
    }),
  );
  return faults;
}

/** All that can be checked without a disk. `mission` is null only when the shape itself is wrong. */
export function checkMission(value: unknown): { mission: Mission | null; faults: Fault[] } {
  const parsed = missionSchema.safeParse(value, { reportInput: true });
  if (!parsed.success)
    return { mission: null, faults: parsed.error.issues.flatMap(schemaFaults).slice(0, MOST_FAULTS) };
  const mission = parsed.data;
  const faults: Fault[] = [];
  mission.agents.forEach((agent, at) => {
    if (mission.agents.findIndex(({ id }) => keyOf(id) === keyOf(agent.id)) < at) {
      faults.push({ path: ['agents', at, 'id'], message: `Duplicate id: ${agent.id} is used by an earlier agent.` });
    }
    agent.after?.forEach((text, index) => {
      const message = dependencyFault(mission, agent, text);
      if (message) faults.push({ path: ['agents', at, 'after', index], message });
    });
  });
  const cycle = findCycle(mission);
  if (cycle?.[0]) {
    const message = `These agents wait for each other in a cycle: ${cycle.map(({ id }) => id).join(' → ')}.`;
    faults.push({ path: ['agents', mission.agents.indexOf(cycle[0]), 'after'], message });
  }
  return { mission, faults: [...faults, ...ownershipFaults(mission)].slice(0, MOST_FAULTS) };
}
