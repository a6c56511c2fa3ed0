// One writer process, through the real store. It prints each update's number once that is acknowledged.
import fs from 'node:fs';
import { row } from '../testing/sandbox';
import { StateFolder } from '../state/folder';
import { updateRows } from '../state/rows';

const [dir, id, updates, mode] = process.argv.slice(2);
const folder = new StateFolder(dir);
folder.ensure();

for (let number = 1; number <= Number(updates); number++) {
  await updateRows(folder, (rows) => {
    if (mode === 'die') {
      fs.writeSync(1, 'holding\n');
      process.kill(process.pid, 'SIGKILL');
    }
    // Counts on from what it finds, so that a later write cannot cover up a lost one.
    const count = (rows.find(({ agent_id }) => agent_id === id)?.count ?? 0) + 1;
    return [...rows.filter(({ agent_id }) => agent_id !== id), row(id, { count })];
  });
  fs.writeSync(1, `${number}\n`);
}
