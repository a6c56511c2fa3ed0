import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { test } from '../../testing/each-sandbox';
import { ROOT, until } from '../../testing/sandbox';

test.skipIf(process.platform === 'win32')("the demo's check needs no Node and no git", async ({ box, app }) => {
  fs.symlinkSync('/bin/sh', path.join(box.tmp, 'sh'));
  box.spawn(process.execPath, [path.join(ROOT, 'dist/agent/demo.cjs'), box.state], { env: { PATH: box.tmp } });
  const resultIs = (state) =>
    until(() => app.card('DEMO-04').gate.checks[0].state === state && app.card('DEMO-04'), 40_000);
  expect(await resultIs('failed')).toMatchObject({ warnings: [], gate: { code: null } });
  await app.decide('DEMO-04', 'redo');
  await resultIs('passed');
});
