// Gives an agent the approved work that it comes after, in the form that it can use.
import path from 'node:path';
import { isOwned } from '../../shared/globs';
import { neededFor } from '../../shared/mission/approvals';
import { newWorktree, type Assignment } from '../../shared/mission/assignment';
import { copyNote, newsNote, workspaceNote } from '../../shared/mission/brief';
import { agentIn, codeSourcesOf, dependenciesOf, hasWorktree, setupOf } from '../../shared/mission/implied';
import { awaitedBy } from '../../shared/mission/inputs';
import type { Launch } from '../../shared/mission/launched';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf, type Dependency } from '../../shared/names';
import { copyPlaceOf } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { makeDir } from '../../state/write';
import { uncommittedFiles } from '../../system/git/repository';
import { copySubmodules } from '../../system/git/submodules';
import { filesBetween } from '../../system/git/trees';
import { makeCopy } from '../../system/git/worktrees';
import type { ApprovedCode } from './combine';
import { foundationOf, movedOnto } from './footing';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { owningConflicts } from './obstacles';

/** The gate that ended each of these agents. Only a last stage can be reopened, so only that can be outdated. */
export function versionsOf(host: MissionHost, dependencies: Dependency[]): Record<string, string> {
  return Object.fromEntries(
    dependencies.flatMap(({ agentId, stage }) => {
      const { row, acknowledged } = host.record(agentId) ?? {};
      const ended = row?.status === 'complete' && (stage ?? row.total_stages) === row.total_stages;
      return ended && acknowledged ? [[keyOf(agentId), acknowledged]] : [];
    }),
  );
}

/** The work that has been approved anew since the agent was given it. */
export function outdated(host: MissionHost, agent: MissionAgent, { inputs }: Assignment): Dependency[] {
  return dependenciesOf(agent, inputs.stage).filter((each) =>
    Object.entries(versionsOf(host, [each])).some(([key, now]) => (inputs.seen[key] ?? now) !== now),
  );
}

/** No gate showed the files of an agent without a worktree, so they are there to read and never enter what lands. */
async function inWorkspace({ launch, repository: { git, prefix } }: ApprovedCode, dependencies: Dependency[]) {
  const { mission } = launch;
  const others = mission.agents.filter(
    (other) => !hasWorktree(mission, other) && dependencies.some(({ agentId }) => keyOf(agentId) === keyOf(other.id)),
  );
  if (!others.length) return '';
  const committed = await filesBetween(git, launch.repository?.base ?? 'HEAD', 'HEAD');
  const files = [...new Set([...committed, ...(await uncommittedFiles(git))])]
    .map((file) => path.posix.relative(`/${prefix}`, `/${file}`))
    .filter((file) => others.some(({ owns }) => isOwned(owns?.length ? owns : ['**'], file)));
  const ids = others.map(({ id }) => id);
  return workspaceNote(ids, mission.workspace, files);
}

/** The workspace is the operator's, so an agent that works there gets approved code as a copy beside it. */
async function copyFor(launches: Launches, code: ApprovedCode, agentId: string, sources: Dependency[]) {
  const { launch, repository, approvals } = code;
  const { base } = await foundationOf(launches, code, agentId, neededFor(approvals, sources));
  const dir = copyPlaceOf(launch, agentId);
  await makeCopy(repository.git, dir, base);
  await copySubmodules(repository.git.dir, repository.git.with({ dir }));
  const ids = [...new Set(sources.map((each) => each.agentId))];
  return { copy: dir, sources: copyNote(ids, path.resolve(dir, repository.prefix)) };
}

export interface Giving {
  host: MissionHost;
  launches: Launches;
  launch: Launch;
  agent: MissionAgent;
  openCode(): Promise<ApprovedCode>;
}

/** A worker is let into the copy's folder as it starts, though a later stage may be the first to fill it. */
function reserveCopy({ launch, agent }: Giving): string | null {
  if (!codeSourcesOf(launch.mission, dependenciesOf(agent, Infinity)).length) return null;
  const dir = copyPlaceOf(launch, agent.id);
  makeDir(dir);
  return dir;
}

/** Returns the change to the assignment. No file of the agent's moves until that is saved. */
export async function giveInputs(giving: Giving, assignment: Assignment): Promise<Partial<Assignment>> {
  const { host, launches, agent } = giving;
  const { mission } = giving.launch;
  const record = host.record(agent.id);
  const stage = record?.row.stage ?? 1;
  const dependencies = dependenciesOf(agent, stage);
  const sources = codeSourcesOf(mission, dependencies);
  const fresh = record ? [...awaitedBy(assignment, record), ...outdated(host, agent, assignment)] : [];
  const brought = fresh.map(({ agentId, stage: upTo }) => ({
    agentId,
    stage: upTo ?? agentIn(mission, agentId)?.stages.length ?? 0,
  }));
  // Read before the code is, so that work approved in between counts as newer.
  const seen = { ...assignment.inputs.seen, ...versionsOf(host, dependencies) };
  const inputs = { ...assignment.inputs, stage, seen, brought, asked: false, news: newsNote(fresh, null, []) };
  const given = { inputs, behind: [], holdUp: null };
  if (!hasWorktree(mission, agent)) {
    if (!sources.length) return { ...given, inputs: { ...inputs, copy: reserveCopy(giving) } };
    return {
      ...given,
      inputs: { ...inputs, ...(await copyFor(launches, await giving.openCode(), agent.id, sources)) },
    };
  }

  const code = await giving.openCode();
  inputs.sources = await inWorkspace(code, dependencies);
  if (!assignment.worktree) {
    const { base, builtOn } = await foundationOf(launches, code, agent.id, neededFor(code.approvals, sources));
    return { ...given, worktree: newWorktree(base, builtOn) };
  }
  const moved = await movedOnto(launches, code, agent.id, assignment.worktree, sources);
  if (!moved) return given;
  const { worktree, conflicts } = moved;
  const files = [...conflicts.marked, ...conflicts.unmarked];
  // How a conflict was resolved is for the operator to see, before anything more is built on it.
  if (files.length) await changeRecord(host.folder, agent.id, (stored) => stored && { ...stored, mustGate: true });
  inputs.news = newsNote(fresh, conflicts, setupOf(mission));
  return { ...given, worktree, owns: owningConflicts(assignment.owns, code.repository, files) };
}
