import type * as z from 'zod/mini';
import { claimsOf, claimsOverlap, GlobIndex, globOf, type Claim } from '../globs';
import { dependenciesIn, keyOf, parseDependency } from '../names';
import { clip, messageOf } from '../text';
import { afterOf, agentIn } from './implied';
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
  return other === agent && dependency.stage ? `${agent.id} cannot come after a stage of its own.` : null;
}

/** Plays the mission through, stage by stage. Agents that get stuck do so on each other. */
function cycleFault(mission: Mission): Fault | null {
  const runs = mission.agents.map((agent, at) => ({ agent, at, passed: 0 }));
  const byKey = new Map(runs.toReversed().map((run) => [keyOf(run.agent.id), run]));
  type Run = (typeof runs)[number];
  function blockerOf({ agent, passed }: Run): Run | undefined {
    for (const { agentId, stage } of dependenciesIn(afterOf(agent, passed + 1))) {
      const other = byKey.get(keyOf(agentId));
      if (other && other.passed < Math.min(stage ?? Infinity, other.agent.stages.length)) return other;
    }
    return undefined;
  }
  const unfinished = ({ agent, passed }: Run): boolean => passed < agent.stages.length;
  for (let moved = true; moved;) {
    moved = false;
    for (const run of runs) for (; unfinished(run) && !blockerOf(run); run.passed++) moved = true;
  }
  const trail: Run[] = [];
  let run = runs.find(unfinished);
  for (; run && !trail.includes(run); run = blockerOf(run)) trail.push(run);
  if (!run) return null;
  const names = [...trail.slice(trail.indexOf(run)), run].map(({ agent, passed }) =>
    passed ? `${agent.id} (stage ${passed + 1})` : agent.id,
  );
  const place = run.passed || !run.agent.after?.length ? ['stages', run.passed] : [];
  return {
    path: ['agents', run.at, ...place, 'after'],
    message: `These agents wait for each other in a cycle: ${names.join(' → ')}.`,
  };
}

function ownershipFaults({ agents }: Mission): Fault[] {
  const faults: Fault[] = [];
  const claims = new GlobIndex<Claim & { id: string; pattern: string }>();
  agents.forEach(({ id, owns = [] }, at) => {
    const sound = owns.filter((pattern, index) => {
      try {
        return globOf(pattern);
      } catch (error) {
        const message = `${id} cannot own "${pattern}": ${messageOf(error)}.`;
        return void faults.push({ path: ['agents', at, 'owns', index], message });
      }
    });
    for (const claim of claimsOf(sound)) {
      const { pattern, glob } = claim;
      const rival = claims.overlapping(glob, (other) => other.id !== id && claimsOverlap(claim, other));
      const path = ['agents', at, 'owns', Math.max(0, owns.indexOf(pattern))];
      if (rival)
        faults.push({ path, message: `${id} owns "${pattern}", which overlaps "${rival.pattern}" of ${rival.id}.` });
      claims.add(glob, { ...claim, id });
    }
  });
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
    const check = (after: string[] | undefined, ...place: Fault['path']): void =>
      after?.forEach((text, index) => {
        const message = dependencyFault(mission, agent, text);
        if (message) faults.push({ path: ['agents', at, ...place, 'after', index], message });
      });
    check(agent.after);
    agent.stages.forEach(({ after }, stage) => check(after, 'stages', stage));
  });
  const cycle = cycleFault(mission);
  if (cycle) faults.push(cycle);
  return { mission, faults: [...faults, ...ownershipFaults(mission)].slice(0, MOST_FAULTS) };
}
