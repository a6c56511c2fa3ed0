// Removes old copies that history names, when the operator asks. The entries themselves always stay.
import fs from 'node:fs';
import path from 'node:path';
import type { Request } from '../../shared/ipc';
import { LAUNCH_FORMAT } from '../../shared/mission/launched';
import { keyOf } from '../../shared/names';
import { DAY_MS, sizeWords } from '../../shared/storage';
import { plural } from '../../shared/text';
import { copyOf, FILES_FORMAT } from '../../state/attachments/store';
import { peekPrivate, readAllPrivate } from '../../state/private-file';
import { namesIn } from '../../state/read';
import { filesUnder, kindOfFile } from '../../state/stored-files';
import { removeFile } from '../../state/write';
import type { Agents } from '../agents';
import type { Basics } from '../basics';

/** The files of every agent that has a card, and of every mission that has yet to be archived. */
async function neededFiles({ folder, clock }: Basics, { memory, store }: Agents): Promise<Set<string>> {
  const { history } = store;
  const shown = [...memory.values()].filter(({ hidden }) => !hidden);
  const launches = readAllPrivate(folder.dir('missions'), LAUNCH_FORMAT);
  const ids = [
    ...shown.map(({ row }) => row.agent_id),
    ...launches.flatMap(({ members }) => members.map(({ agentId }) => agentId)),
  ];
  const keys = new Set(ids.map(keyOf));
  const starts = [
    ...shown.map(({ since }) => history.startAt(since)),
    ...launches.map(({ historyFrom }) => historyFrom),
  ];
  const least = (part: 'at' | 'offset'): number => Math.min(...starts.map((start) => start[part]));
  const entries = await history.entriesOf(keys, { at: least('at'), offset: least('offset') });

  const needed = new Set<string>();
  for (const { hash, evidence } of [...entries, ...shown.flatMap(({ gate }) => gate ?? [])]) {
    for (const name of [hash, ...evidence.checks.flatMap(({ log }) => log ?? [])])
      needed.add(history.contentFile(name));
    for (const copy of history.content(hash)?.files?.attached ?? []) needed.add(copyOf(folder, copy));
    await new Promise<void>((resolve) => clock.soon(resolve));
  }
  for (const { checked } of launches)
    for (const { log } of checked?.checks ?? []) if (log) needed.add(history.contentFile(log));
  // A stage with no gate is in no entry.
  for (const name of namesIn(folder.outputs)) {
    if (!keys.has(/^(.*)-stage-\d+\.files\.json$/.exec(name)?.[1] ?? '')) continue;
    for (const copy of peekPrivate(path.join(folder.outputs, name), FILES_FORMAT)?.attached ?? [])
      needed.add(copyOf(folder, copy));
  }
  return needed;
}

export async function freeSpace(basics: Basics, agents: Agents, { kind, days }: Request<'freeSpace'>): Promise<string> {
  const { folder, clock } = basics;
  if (!agents.observe())
    throw new Error('This app does not supervise the state folder, so it removes nothing from it.');
  agents.store.save();
  const needed = await neededFiles(basics, agents);
  const before = clock.now() - days * DAY_MS;
  const dir = kind === 'attachments' ? folder.attachments : folder.dir('history');
  let [count, freed] = [0, 0];
  for await (const { file, bytes } of filesUnder(dir)) {
    const isCopy = kind === 'attachments' || file.endsWith('.json');
    if (!isCopy || kindOfFile(folder, file) !== kind || needed.has(file)) continue;
    // Looked at last: a gate that opens meanwhile renews the copies that it shows.
    if ((fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) >= before) continue;
    removeFile(file);
    if (kind === 'attachments') await fs.promises.rmdir(path.dirname(file)).catch(() => {});
    [count, freed] = [count + 1, freed + bytes];
  }
  return count
    ? `Removed ${plural(count, 'file')}, which freed ${sizeWords(freed)}.`
    : 'Nothing that old can be removed.';
}
