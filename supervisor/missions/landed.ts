// Which approvals a branch has, going by its history.
import { TRAILER } from '../../shared/mission/landing';
import { nulSeparated } from '../../system/git/git';
import type { ApprovedCode } from './combine';

const trailersIn = (message: string): string[] =>
  [...message.matchAll(new RegExp(`^\\s*${TRAILER}: (\\S+)`, 'gm'))].map(([, id = '']) => id);

/** The approvals in the history of any of these commits, and those that were in it until `git revert` took them out. */
export async function historyOf({ launch, repository: { git }, approvals }: ApprovedCode, tips: string[]) {
  const input = [...tips, ...(launch.repository ? [`^${launch.repository.base}`] : []), ''].join('\n');
  const search = [`--grep=${TRAILER}: `, '--grep=This reverts commit '];
  const [entries, commits] = await Promise.all([
    git.text(['rev-list', '--stdin', '--topo-order', '--format=%B%x00', ...search], { input }),
    git.text(['rev-list', '--stdin'], { input }),
  ]);
  const history = [...tips, ...commits.split('\n')];
  const undone = new Set<string>();
  const [kept, takenOut]: [string[], string[]] = [[], []];
  // Newest first, so a revert that was itself reverted undoes nothing.
  for (const entry of nulSeparated(entries)) {
    const isUndone = undone.has(/commit (\w+)/.exec(entry)?.[1] ?? '');
    (isUndone ? takenOut : kept).push(...trailersIn(entry));
    for (const [, name = ''] of isUndone ? [] : entry.matchAll(/^This reverts commit ([\da-f]{7,64})/gm)) {
      const commit = history.find((each) => each.startsWith(name));
      // A merge is reverted with all that it brought in.
      const all = commit ? await git.find(['rev-list', `${commit}^..${commit}`]) : null;
      for (const each of all?.split('\n') ?? []) undone.add(each);
    }
  }
  const standing = new Set(history.filter((commit) => !undone.has(commit)));
  const landed = new Set([
    ...kept,
    ...launch.settled.flatMap(({ commit, approvals: ids }) => (standing.has(commit) ? ids : [])),
    // Format 1 merged the approved commits themselves.
    ...approvals.filter(({ tree }) => standing.has(tree)).map(({ id }) => id),
  ]);
  return { landed, reverted: new Set(takenOut.filter((id) => !landed.has(id))) };
}

export const landedIn = async (code: ApprovedCode, tips: string[]): Promise<Set<string>> =>
  (await historyOf(code, tips)).landed;
