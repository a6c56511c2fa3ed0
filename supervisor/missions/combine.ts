// Works out what comes of applying approved code to a commit. It changes no branch and no file.
import { idsOf, seriesOf, type Approval, type Series } from '../../shared/mission/approvals';
import { agentIn } from '../../shared/mission/implied';
import { commitMessage, withTrailers } from '../../shared/mission/landing';
import type { Launch } from '../../shared/mission/launched';
import type { Held, Obstacle } from '../../shared/mission/obstacles';
import { maskSecrets } from '../../state/secrets';
import { adoptLoginEnvironment } from '../../system/environment';
import { Git } from '../../system/git/git';
import { hasObjects, keepObject, openRepository, treeAt, type Repository } from '../../system/git/repository';
import { applyChange, filesBetween, OUR_EMAIL, userAsAuthor, workingCommit } from '../../system/git/trees';
import { checkoutOf } from '../../system/git/worktrees';
import { Launches } from './launches';

/** A mission's repository and its approved code. */
export interface ApprovedCode {
  launch: Launch;
  repository: Repository;
  approvals: Approval[];
}

/** One commit to be. */
export interface Step {
  agentId: string;
  approvals: Approval[];
  /** Approvals whose code was found to be there without their trailer. This commit supplies it. */
  found: Approval[];
  before: string;
  tree: string;
}

export type Conflict = Pick<Obstacle, 'agentId' | 'approvals' | 'files' | 'others' | 'complaint'>;

export interface Combination {
  steps: Step[];
  tree: string;
  /** The approvals that are in the result. */
  holds: string[];
  conflicts: Conflict[];
  held: Held[];
}

/** A fresh clone has the launch commit, but not the approved code. */
export class OtherRepository extends Error {}

export async function refuseOtherRepository({ launch, repository: { git }, approvals }: ApprovedCode): Promise<void> {
  if (!launch.repository) return;
  if (await hasObjects(git, [launch.repository.base, ...approvals.flatMap(({ base, tree }) => [base, tree])])) return;
  throw new OtherRepository(
    `${git.dir} is not the repository that this mission was launched in, so it lacks the mission's code. If the original was moved, press Find workspace. Archive keeps the agents' worktrees.`,
  );
}

export async function openApprovedCode(launches: Launches, id: string, signal?: AbortSignal): Promise<ApprovedCode> {
  const launch = launches.get(id);
  await adoptLoginEnvironment();
  const repository = await openRepository(launch.mission.workspace, signal);
  const code = { launch, repository, approvals: launches.approvals(id) };
  await refuseOtherRepository(code);
  return code;
}

/** One step for each gate. Null if an early gate conflicts where the whole does not. */
async function stepsByGate(git: Git, onto: string, { agentId, from, approvals }: Series): Promise<Step[] | null> {
  const steps: Step[] = [];
  let unchanged: Approval[] = [];
  for (const [at, approval] of approvals.entries()) {
    const before = steps.at(-1)?.tree ?? onto;
    const { tree, conflicts } = await applyChange(git, before, approvals[at - 1]?.tree ?? from, approval.tree);
    if (conflicts.length) return null;
    unchanged.push(approval);
    if (tree === before) continue;
    steps.push({ agentId, approvals: unchanged, found: [], before, tree });
    unchanged = [];
  }
  steps.at(-1)?.approvals.push(...unchanged);
  return steps;
}

/** Less the leading gates whose code `onto` has, as after a squash merge that lost their trailers. */
async function restOf(git: Git, onto: string, series: Series): Promise<Series> {
  const { from, approvals } = series;
  for (const [at, { tree }] of [...approvals.entries()].slice(0, -1).toReversed()) {
    const applied = await applyChange(git, onto, from, tree);
    if (applied.tree === onto && !applied.conflicts.length && (await filesBetween(git, from, tree)).length)
      return { ...series, from: tree, approvals: approvals.slice(at + 1) };
  }
  return series;
}

async function othersIn({ repository, approvals }: ApprovedCode, holds: Set<string>, agentId: string, files: string[]) {
  const others = new Set<string>();
  for (const series of seriesOf(approvals, (each) => holds.has(each.id) && each.agentId !== agentId)) {
    const changed = new Set(await filesBetween(repository.git, series.from, series.to));
    if (files.some((file) => changed.has(file))) others.add(series.agentId);
  }
  return [...others];
}

export interface Combining {
  onto: string;
  /** The approvals that `onto` has already. */
  landed: Set<string>;
  wanted(approval: Approval): boolean;
  byGate: boolean;
}

/** Work that conflicts is passed over, with all that builds on it. The rest is applied. */
export async function combine(code: ApprovedCode, { onto, landed, wanted, byGate }: Combining): Promise<Combination> {
  const { git } = code.repository;
  const holds = new Set(landed);
  const passedOver = new Map<string, Omit<Held, 'agentId'>>();
  const result: Omit<Combination, 'holds'> = { steps: [], tree: await treeAt(git, onto), conflicts: [], held: [] };
  const found: Approval[] = [];
  for (const entire of seriesOf(code.approvals, (each) => !landed.has(each.id) && wanted(each))) {
    const series = await restOf(git, result.tree, entire);
    const { agentId, approvals, needs } = series;
    const ids = idsOf([series]);
    for (const approval of entire.approvals.slice(0, -approvals.length)) {
      holds.add(approval.id);
      found.push(approval);
    }
    const waiting = needs.map((id) => passedOver.get(id)).find(Boolean);
    const whole = waiting ? null : await applyChange(git, result.tree, series.from, series.to);
    if (!whole || whole.conflicts.length) {
      const missing = code.approvals.find((each) => needs.includes(each.id) && !holds.has(each.id) && !wanted(each));
      const cause = waiting ?? (missing && { by: missing.agentId, leftOut: true });
      for (const id of ids) passedOver.set(id, cause ?? { by: agentId, leftOut: false });
      const files = whole?.conflicts ?? [];
      if (cause) {
        const said = cause.by === agentId || result.held.some((each) => each.agentId === agentId);
        if (!said) result.held.push({ agentId, ...cause });
      } else {
        const others = await othersIn(code, holds, agentId, files);
        result.conflicts.push({ agentId, approvals: ids, files, others, complaint: null });
      }
      continue;
    }
    for (const id of ids) holds.add(id);
    if (whole.tree === result.tree) {
      found.push(...approvals);
      continue;
    }
    const separate = byGate && approvals.length > 1 ? await stepsByGate(git, result.tree, series) : null;
    const steps = separate ?? [{ agentId, approvals, found: [], before: result.tree, tree: whole.tree }];
    steps[0]?.found.push(...found.splice(0));
    const [last, [step]] = [result.steps.at(-1), steps];
    // An agent's work before and after other work was brought in is one commit, where nothing must come between.
    if (!byGate && step && last?.agentId === agentId) {
      last.approvals.push(...step.approvals);
      last.found.push(...step.found);
      last.tree = step.tree;
    } else result.steps.push(...steps);
    result.tree = result.steps.at(-1)?.tree ?? result.tree;
  }
  return { ...result, holds: code.approvals.map(({ id }) => id).filter((id) => holds.has(id)) };
}

/** The combination as a commit that is safe from garbage collection, for an agent to work from. */
export async function keptCommit(
  { launch, repository: { git } }: ApprovedCode,
  onto: string,
  { steps, tree }: Combination,
) {
  const agents = [...new Set(steps.map(({ agentId }) => agentId))];
  const commit = steps.length ? await workingCommit(git, tree, onto, `Approved work of ${agents.join(', ')}`) : onto;
  await keepObject(git, launch.id, commit);
  return commit;
}

/** The operator has one of our branches checked out, or has built on it, so moving it could lose their work. */
async function isOperatorsNow(git: Git, branch: string): Promise<boolean> {
  const committer = await git.find(['log', '-1', '--no-show-signature', '--format=%ce', `refs/heads/${branch}`, '--']);
  return (committer !== null && committer !== OUR_EMAIL) || (await checkoutOf(git, branch)) !== null;
}

export async function dropOwnBranch(git: Git, branch: string): Promise<void> {
  if (!(await isOperatorsNow(git, branch))) await git.attempt(['branch', '-D', branch]);
}

/** Puts one series on a branch as a single commit, for the operator to pick or merge by hand. */
export async function putOnBranch({ launch, repository: { git } }: ApprovedCode, series: Series, branch: string) {
  const { agentId, base, from, to, approvals } = series;
  if (await isOperatorsNow(git, branch)) return;
  const parent = from === base ? base : await workingCommit(git, from, base, `Earlier approved work of ${agentId}`);
  const message = withTrailers(maskSecrets(commitMessage(agentIn(launch.mission, agentId), approvals)), approvals);
  const commit = await workingCommit(git, to, parent, message, await userAsAuthor(git));
  await git.text(['update-ref', `refs/heads/${branch}`, commit]);
}
