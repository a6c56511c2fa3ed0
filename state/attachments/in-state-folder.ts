// A file agent's attachments. The app takes them itself, and so only from the state folder.
import fs from 'node:fs';
import path from 'node:path';
import { namedFiles, type Files } from '../../shared/attachments';
import { LIMITS } from '../../shared/limits';
import type { StateFolder } from '../folder';
import { resolveRef } from '../outputs';
import { isInside, realPath, stampOf } from '../read';
import { Gathering, inspect, readAttachable, spellingsOf, type Inspected } from './gather';
import { copyOf, keepCopy } from './store';

const REMEMBERED = 2000;
/** A gate is read many times, and its files only when they have changed. */
const seen = new Map<string, { stamp: string; found: Inspected }>();

function take(folder: StateFolder, file: string, gathering: Gathering): Inspected {
  const stamp = stampOf(file);
  const known = seen.get(file);
  if (known?.stamp === stamp && fs.existsSync(copyOf(folder, known.found))) return known.found;
  gathering.checkRoom(fs.lstatSync(file).size);
  const bytes = readAttachable(file, LIMITS.fileAgentAttachmentBytes);
  const found = inspect(file, bytes);
  keepCopy(folder, found, bytes, false);
  if (seen.size >= REMEMBERED) seen.clear();
  seen.set(file, { stamp, found });
  return found;
}

/** `sources` are the files whose change, or arrival, would change the result. */
export function gatherInStateFolder(
  folder: StateFolder,
  outputFile: string,
  text: string,
): { files: Files; sources: string[] } {
  const gathering = new Gathering(LIMITS.fileAgentAttachmentBytes);
  const sources = new Set<string>();
  gathering.addNamed(namedFiles(text), (written) => {
    const root = realPath(folder.root);
    // A path outside is not even looked at: on Windows, looking at a UNC path contacts that host.
    const places = spellingsOf(written)
      .flatMap((each) => [path.resolve(outputFile, '..', each), resolveRef(folder, each)])
      .filter((each) => isInside(folder.root, each) || isInside(root, each));
    for (const place of places) sources.add(place);
    const place = places.find(stampOf) ?? places[0];
    const file = place && path.join(realPath(path.dirname(place)), path.basename(place));
    if (!file || !isInside(root, file)) throw new Error('it is outside the state folder');
    if ([folder.internal, folder.agents, folder.queue].some((own) => isInside(realPath(own), file)))
      throw new Error("it is one of the app's own files");
    gathering.add(written, take(folder, file, gathering));
  });
  return { files: gathering.files, sources: [...sources] };
}
