import fs from 'node:fs';
import path from 'node:path';
import type { Attachment } from '../../shared/attachments';
import { messageOf } from '../../shared/text';
import { ownDir, type StateFolder } from '../folder';
import { findSecrets, maskSecrets } from '../secrets';
import { removeFile } from '../write';
import { readCopy } from './read';
import { textIn } from './text';

/** An export is made to be passed on, so text is masked in it as outputs are. */
function masked({ mediaType }: Attachment, bytes: Buffer): Buffer | string {
  const text = textIn(mediaType, bytes);
  const secrets = findSecrets(text);
  return secrets.length ? maskSecrets(text, secrets) : bytes;
}

/** Copies attachments into `dir`. For each it returns its path from beside `dir`, or why it is not there. */
export async function exportCopies(folder: StateFolder, attached: Attachment[], dir: string): Promise<string[]> {
  const lines: string[] = [];
  for (const each of attached) {
    const name = `${each.sha256.slice(0, 12)}-${each.name}`;
    const bytes = await readCopy(folder, each).catch((error: unknown) => void lines.push(messageOf(error)));
    if (!bytes) continue;
    ownDir(dir);
    removeFile(path.join(dir, name));
    await fs.promises.writeFile(path.join(dir, name), masked(each, bytes), { flag: 'wx', mode: 0o600 });
    lines.push(`${path.basename(dir)}/${name}`);
  }
  return lines;
}
