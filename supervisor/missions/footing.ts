// Works out the code that an agent stands on: at its start, and when approved work is brought in later.
import { idsOf, lastApproved, neededFor, seriesOf, standing, withFoundations } from '../../shared/mission/approvals';
import type { Approval } from '../../shared/mission/approvals';
import type { Worktree } from '../../shared/mission/assignment';
import type { Conflicts } from '../../shared/mission/brief';
import { describeObstacle } from '../../shared/mission/obstacles';
import type { Dependency } from '../../shared/names';
import { placeOf } from '../../state/assignments';
import { newId } from '../../state/write';
import { commitAt, keepObject } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { workingCommit } from '../../system/git/trees';
import { combine, keptCommit, type ApprovedCode } from './combine';
import { landedIn } from './landed';
import { Launches } from './launches';
import { reapply, recordObstacle } from './obstacles';

/** The work that an agent builds on conflicts. The obstacle is recorded, and the agent waits for it. */
export class StartConflict extends Error {}

type Foundation = Pick<Worktree, 'base' | 'builtOn'>;

const applying = (code: ApprovedCode, needed: Set<string>, onto: string, landed: Iterable<string>) =>
  combine(code, { onto, landed: new Set(landed), wanted: ({ id }) => needed.has(id), byGate: false });

/** The launch commit with the `needed` approvals. Where those conflict, a branch on which that is settled. */
export async function foundationOf(
  launches: Launches,
  code: ApprovedCode,
  agentId: string,
  needed: Set<string>,
): Promise<Foundation> {
  const { launch, repository, approvals } = code;
  const { base = 'HEAD', branch } = launch.repository ?? {};
  const plain = await applying(code, needed, base, []);
  const [conflict] = plain.conflicts;
  if (!conflict) return { base: await keptCommit(code, base, plain), builtOn: plain.holds };

  // Work that was reworked on a branch's newer code may fit only there.
  const reworkedOn = approvals.filter(({ id, replaces }) => needed.has(id) && replaces.length).map((each) => each.base);
  for (const name of ['HEAD', ...(branch ? [`refs/heads/${branch}`] : []), ...reworkedOn]) {
    const tip = await commitAt(repository.git, name);
    const builtOn = approvals.flatMap((each) => (each.base === tip ? each.builtOn : []));
    const there = tip && (await applying(code, needed, tip, [...builtOn, ...(await landedIn(code, [tip]))]));
    if (there && !there.conflicts.length) return { base: await keptCommit(code, tip, there), builtOn: there.holds };
  }
  const onto = await keptCommit(code, base, plain);
  const obstacle = { ...conflict, onto, holds: plain.holds, target: null, pushTo: null, blocks: [agentId] };
  await recordObstacle(launches, code, obstacle);
  throw new StartConflict(describeObstacle(obstacle));
}

/** The present base with `needed` added, which keeps any newer code of the operator's that it has. */
async function extended(code: ApprovedCode, { base, builtOn }: Worktree, needed: Set<string>) {
  const current = new Set(standing(code.approvals).map(({ id }) => id));
  if (!builtOn.every((id) => current.has(id))) return null;
  const added = await applying(code, needed, base, builtOn);
  return added.conflicts.length ? null : { base: await keptCommit(code, base, added), builtOn: added.holds };
}

/**
 * Puts the approved code of `dependencies` under the agent's own work. Null if it is all there already.
 * The agent's approved work joins the new base, so that it is neither shown nor landed twice. If that conflicts,
 * it is applied on top with the unapproved work instead, and the next gate replaces it.
 */
export async function movedOnto(
  launches: Launches,
  code: ApprovedCode,
  agentId: string,
  worktree: Worktree,
  dependencies: Dependency[],
): Promise<{ worktree: Worktree; conflicts: Conflicts } | null> {
  const { launch, repository, approvals } = code;
  const isOwn = (approval: Approval): boolean => approval.agentId === agentId;
  const had = approvals.filter((each) => worktree.builtOn.includes(each.id) && !isOwn(each)).map(({ id }) => id);
  const needed = withFoundations(approvals, [...had, ...neededFor(approvals, dependencies)]);
  if (approvals.every((each) => !needed.has(each.id) || isOwn(each) || had.includes(each.id))) return null;
  const others = (await extended(code, worktree, needed)) ?? (await foundationOf(launches, code, agentId, needed));

  const approved = lastApproved(approvals, agentId, worktree);
  const inRework = approved ? [] : worktree.replaces.filter((id) => !others.builtOn.includes(id));
  const own = seriesOf(approvals, (each) => isOwn(each) && ![...others.builtOn, ...inRework].includes(each.id));
  const all = await applying(code, new Set(idsOf(own)), others.base, others.builtOn);
  const fits = !all.conflicts.length && !all.held.length;
  // No other base is the same commit, so no earlier approval can pass for one that was made on it.
  const message = `Approved work that ${agentId} builds on\n\n${newId()}`;
  const base = await workingCommit(repository.git, fits ? all.tree : others.base, others.base, message);
  await keepObject(repository.git, launch.id, base);

  const { tree } = await takeSnapshot(repository, placeOf(launch, agentId).dir, approved ?? worktree.start, worktree);
  const unapproved = { from: approved ?? worktree.base, to: tree };
  const { start, conflicts } = await reapply(code, base, [...(fits ? [] : own), unapproved]);
  return {
    conflicts,
    worktree: {
      ...worktree,
      base,
      builtOn: fits ? all.holds : others.builtOn,
      replaces: [...inRework, ...(fits ? [] : idsOf(own))],
      reopened: inRework.length ? worktree.reopened : null,
      start,
      next: 'switch',
    },
  };
}
