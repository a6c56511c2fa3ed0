// The commands of the diff viewer. Their code loads when the first is used.
import type { Handlers, Request } from '../../shared/ipc';
import type { Parts } from './open-diff';
import type { OpenDiffs } from './open-diffs';

export function codeCommands(parts: Parts) {
  let loading: Promise<OpenDiffs> | undefined;
  const diffs = () => (loading ??= import('./open-diffs').then(({ OpenDiffs }) => new OpenDiffs(parts)));
  const verbs = {
    // As one string: the bridge to the page copies objects one by one, which takes long for thousands of files.
    openDiff: async (source) => JSON.stringify(await (await diffs()).open(source)),
    readDiffFile: async (ref) => (await diffs()).hunks(ref),
    readDiffBytes: async (ref) => (await diffs()).bytes(ref),
    searchDiff: async (request) => (await diffs()).search(request),
  } satisfies Partial<Handlers>;
  return { ...verbs, locateDiffFile: async (ref: Request<'openInEditor'>) => (await diffs()).locate(ref) };
}
