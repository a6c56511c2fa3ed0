// Copies a connected agent's attachments. The agent's own process reads them, and only from its project.
import path from 'node:path';
import type { Files, namedFiles } from '../../shared/attachments';
import { LIMITS } from '../../shared/limits';
import type { AgentRecord } from '../../shared/records';
import { clip, oneLine } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import { Gathering, inspect, readAttachable, spellingsOf, type Inspected } from '../../state/attachments/gather';
import { keepCopy } from '../../state/attachments/store';
import { textIn } from '../../state/attachments/text';
import { isInProject, projectOf } from '../../state/project';
import { causeOf, isInside, realPath, stampOf } from '../../state/read';
import { findSecrets } from '../../state/secrets';
import type { Context } from './context';

export function attachFiles(
  { folder, self, tell }: Context,
  record: AgentRecord,
  attach: string[],
  named: ReturnType<typeof namedFiles>,
): Files {
  const home = readAssignment(folder, record.row.agent_id)?.folder ?? record.project ?? projectOf(self.cwd);
  // A share is not even looked at, unless the project is on it: on Windows, looking contacts that host.
  const isNear = (file: string): boolean => !file.startsWith('\\\\') || isInside(path.parse(home).root, file);

  function locate(written: string): string {
    const places = spellingsOf(written)
      .flatMap((each) => [path.resolve(self.cwd, each), path.resolve(home, each)])
      .filter(isNear);
    const place = places.find(stampOf) ?? places[0];
    const dir = place && realPath(path.dirname(place));
    if (!dir || !isInProject(home, dir)) throw new Error('it is outside the project');
    if (dir.split(path.sep).includes('.git') || isInside(realPath(folder.internal), dir))
      throw new Error("it is one of git's or the app's own files");
    return path.join(dir, path.basename(place));
  }

  const gathering = new Gathering(LIMITS.stageAttachmentBytes);
  const copies = new Map<string, [Inspected, Buffer]>();
  function take(written: string): void {
    const file = locate(written);
    const bytes = copies.get(file)?.[1] ?? readAttachable(file, LIMITS.attachmentBytes);
    const found = inspect(file, bytes);
    // The copy goes into history, where secrets do not belong.
    const [secret] = findSecrets(textIn(found.mediaType, bytes));
    if (secret) throw new Error(`it holds a likely secret (${secret.kind})`);
    gathering.add(written, found);
    copies.set(file, [found, bytes]);
  }

  const refusal = (written: string, why: string): string => `Cannot attach ${clip(oneLine(written), 300)}: ${why}.`;
  const faults = attach.flatMap((written) => {
    try {
      take(written);
      return [];
    } catch (error) {
      return [refusal(written, causeOf(error))];
    }
  });
  if (faults.length)
    throw new Error(
      `${faults.slice(0, 10).join(' ')} Nothing was submitted. Correct that or leave it out, and call again.`,
    );
  gathering.addNamed(named, take);
  for (const [found, bytes] of copies.values()) keepCopy(folder, found, bytes, true);
  for (const { path: written, why } of gathering.files.refused) tell(refusal(written, why));
  return gathering.files;
}
