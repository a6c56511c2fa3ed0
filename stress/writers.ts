import path from 'node:path';
import { build } from 'rolldown';
import { makeSandbox, range, ROOT } from '../testing/sandbox';
import { StateFolder } from '../state/folder';

/** Runs writer processes while reading the file as fast as it can, then compares acknowledgements with the file. */
export async function withWriters(scenario) {
  const box = makeSandbox();
  const script = path.join(box.dir, 'writer.mjs');
  await build({ input: path.join(ROOT, 'stress/writer.ts'), platform: 'node', output: { file: script } });
  new StateFolder(box.state).ensure();
  const runs = [];
  const write = (id, updates, mode = '') => {
    runs.push([id, box.spawn(process.execPath, [script, box.state, id, String(updates), mode])]);
    return runs.at(-1)[1];
  };
  const counts = { reads: 0, unreadable: 0 };
  const reader = setInterval(() => {
    counts.reads++;
    try {
      box.rows();
    } catch {
      counts.unreadable++;
    }
  }, 5);
  const extra = await scenario(write, box);
  clearInterval(reader);
  const acknowledged = runs.reduce((sum, [, { stdout }]) => sum + (stdout.match(/^\d+$/gm)?.length ?? 0), 0);
  const stored = box.rows().reduce((sum, { count = 0 }) => sum + count, 0);
  const refused = runs.filter(([, { code }]) => code === 1 && process.platform !== 'win32').length;
  await box.dispose();
  return { acknowledged, lost: Math.max(0, acknowledged - stored), refused, ...counts, ...extra };
}

export const busyWriters = (writers, updates) =>
  withWriters(async (write) => void (await Promise.all(range(writers).map((at) => write(`W${at}`, updates).done))));

/** Each holder dies inside the lock, and its waiters then race to take the stale lock over. */
export const killedHolders = (kills, waiters) =>
  withWriters(async (write) => {
    let killed = 0;
    for (const round of range(kills)) {
      if ((await write(`K${round}`, 1, 'die').done).stdout.includes('holding')) killed++;
      await Promise.all(range(waiters).map((at) => write(`W${at}`, 2).done));
    }
    return { killed };
  });
