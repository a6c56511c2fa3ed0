import { expect, test } from 'vitest';
import { checkLandings, playLanding } from './landing';

test('only approved lines land, and none is lost', { timeout: 300_000 }, async () => {
  await expect(checkLandings(6, 1)).resolves.toBeUndefined();
});

test('a conflict goes once its reworked code has landed', { timeout: 120_000 }, async () => {
  const events = `collectGarbage:0:3 quitWhileMerging:0:3 approve:0:2 edit:1:1 sendBack:0:4 edit:1:0 approve:1:5
    merge:2:3 approve:1:3 edit:1:2 approve:1:4 edit:1:2 collectGarbage:1:1 merge:2:4 merge:1:4
    quitWhileMerging:1:4 resolve:0:3 merge:0:2 approve:0:4 merge:0:0 edit:0:1 resolve:1:0 edit:0:5
    switchBranch:1:0 merge:0:1 merge:2:5 merge:0:4`.split(/\s+/);
  const schedule = events.map((event) => event.split(':').map((part, at) => (at ? Number(part) : part)));
  await expect(playLanding(schedule)).resolves.toBeUndefined();
});
