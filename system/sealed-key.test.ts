import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { oneGate } from '../testing/mission';
import { sealKey } from './sealed-key';

test('what a killed app left of a key is swept up, and a key in use is not', async ({ box, app }) => {
  const dir = path.join(box.home, '.agenticos/sealed');
  const { command, discard } = sealKey('sk-in-use');
  const ended = box.spawn(process.execPath, ['-e', '']);
  await ended.done;
  for (const name of [`${ended.child.pid}_1_a`, 'unowned']) box.write(path.join(dir, name), 'half');
  await app.launchMission({ mission: { name: 'Team', workspace: box.work, agents: [oneGate('A')] }, backend: null });
  expect((await box.spawn(command, [], { shell: true }).done).stdout).toBe('sk-in-use');
  discard();
  expect(fs.readdirSync(dir)).toEqual([]);
});
