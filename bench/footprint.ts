// What a whole process group costs, from /proc.
import fs from 'node:fs';
import path from 'node:path';
import { sleep } from '../testing/sandbox';

function read(...names) {
  try {
    return fs.readFileSync(path.join('/proc', ...names), 'utf8');
  } catch {
    return '';
  }
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

const membersOf = ({ pid }) =>
  fs.readdirSync('/proc').filter(
    (name) =>
      read(name, 'stat')
        .replace(/^.*\) /s, '')
        .split(' ')[2] === String(pid),
  );

const megabytes = (pids) =>
  sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0))) / 1024;

export const megabytesOf = (app) => megabytes(membersOf(app));

/** With its workers, which are in process groups of their own. */
export function megabytesIn(box, app) {
  const inBox = fs.readdirSync('/proc').filter((pid) => read(pid, 'environ').includes(`HOME=${box.home}\0`));
  return megabytes([...new Set([...membersOf(app), ...inBox])]);
}

const threadTimes = (app) =>
  new Map(
    membersOf(app).flatMap((pid) =>
      fs.readdirSync(`/proc/${pid}/task`).map((task) => [task, parseInt(read(pid, 'task', task, 'schedstat')) || 0]),
    ),
  );

/** The percentage of one core that is used over the next `ms`. */
export async function cpuOver(app, ms) {
  const before = threadTimes(app);
  await sleep(ms);
  return sum([...threadTimes(app)].map(([task, ns]) => ns - (before.get(task) ?? 0))) / ms / 1e4;
}

export const filesWrittenSince = (dir, time) =>
  fs.readdirSync(dir, { recursive: true }).filter((name) => fs.lstatSync(path.join(dir, name)).mtimeMs > time);
