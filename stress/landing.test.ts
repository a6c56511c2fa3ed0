import { expect, test } from 'vitest';
import { checkLandings } from './landing';

test('only approved lines land, and none is lost', { timeout: 300_000 }, async () => {
  const { failed, errorInstance, counterexample } = await checkLandings(6, 1);
  expect(failed, `${errorInstance?.stack}\n${JSON.stringify(counterexample)}`).toBe(false);
});
