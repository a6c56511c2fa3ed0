// A large repository, and plain git doing the app's work in a clone of it.
import path from 'node:path';
import { gitIn, makeRepository, writeFiles, writeHook } from '../testing/mission';
import { range } from '../testing/sandbox';
import { size } from '../testing/size';
import { markdown } from './inputs';
import { timed } from './report';

const FILES = size(50_000, 20);
const CHANGED = 10;
const FILE_CHARS = 2000;

export const IN_ALL = `${FILES.toLocaleString('en')} files`;
export const CHANGE = `${CHANGED} of ${IN_ALL} changed`;

const nameAt = (at) => `folder-${Math.floor(at / 100)}/${at}.md`;

export function filesAt(places, heading = '') {
  const text = markdown(50 * FILE_CHARS);
  const from = (at) => (at * 97) % (text.length - FILE_CHARS);
  const content = (at) => `${heading} ${at}\n${text.slice(from(at), from(at) + FILE_CHARS)}`;
  return Object.fromEntries(places.map((at) => [nameAt(at), content(at)]));
}

export const aChange = (heading) =>
  filesAt(
    range(CHANGED).map((at) => (at * FILES) / CHANGED),
    heading,
  );

export function makeLargeRepository(box) {
  const git = makeRepository(box);
  // A collection would set in in the middle of a sample.
  git('config', 'gc.auto', '0');
  writeFiles(box, box.work, filesAt(range(FILES)));
  // Straight into a pack, which takes a tenth of the time.
  git('-c', 'core.bigFileThreshold=1', 'add', '.');
  git('commit', '-q', '-m', 'Files');
  git('repack', '-adq', '--window=0');
}

export function plainGit(box) {
  const clone = path.join(box.dir, 'clone');
  const inClone = gitIn(box, clone);
  gitIn(box)('clone', '-q', '-c', 'gc.auto=0', '.', clone);
  let worktree;
  const inWorktree = (...args) => gitIn(box, worktree)(...args);
  return {
    addWorktree(name) {
      worktree = path.join(box.dir, name);
      return timed(() => inClone('worktree', 'add', '-q', '-b', name, worktree));
    },
    /** git reads again each file that is as new as its index, until a command such as this has rewritten that. */
    settle: () => inWorktree('status'),
    async stageAndDiff(files) {
      writeFiles(box, worktree, files);
      const ms = await timed(() => [inWorktree('add', '-A'), inWorktree('diff', '--cached')]);
      inWorktree('commit', '-q', '--no-verify', '-m', 'Work');
      return ms;
    },
    async merge() {
      const commit = inWorktree('rev-parse', 'HEAD');
      const ms = await timed(() => [inClone('merge', '-q', '--squash', commit), inClone('commit', '-q', '-m', 'Work')]);
      inWorktree('reset', '-q', '--soft', 'main');
      return ms;
    },
    tree: () => inClone('rev-parse', 'HEAD^{tree}'),
    addHook: () => writeHook({ ...box, work: clone }, 'pre-commit', 'true'),
  };
}
