import { expect, test } from 'vitest';
import { oneGate } from '../../testing/mission';
import { commandFromSettings, runnersFault } from '../runners';
import { modelOf, payersOf, runnerFaults } from './runners';

const faultsOf = (fields, agent = {}) =>
  runnerFaults(
    { agents: [oneGate('A'), oneGate('B', { runner: 'codex', ...agent })], ...fields },
    'goose = goose acp',
  ).map(({ path }) => path.join('.'));

test('what a runner cannot honour is refused where it is written', () => {
  expect(faultsOf({ budget_usd: 1 })).toEqual(['budget_usd']);
  expect(faultsOf({}, { budget_usd: 1 })).toEqual(['agents.1.budget_usd']);
  expect(faultsOf({ permission_mode: 'auto' })).toEqual(['permission_mode']);
  expect(faultsOf({}, { runner: 'gose' })).toEqual(['agents.1.runner']);
  expect(faultsOf({ budget_usd: 1, allow: ['WebSearch'], permission_mode: 'auto' }, { runner: 'claude' })).toEqual([]);
  expect(faultsOf({ allow: ['Bash(npm test)', 'Bash(git diff:*)', 'Edit(src/**)'] }, { runner: 'goose' })).toEqual([]);
  for (const rule of ['Bash', 'WebSearch', 'Bash(git * main)', 'Bash(a && b)', 'Read(~/notes/**)', 'mcp__db__query'])
    expect(faultsOf({ allow: [rule] }), rule).toEqual(['allow.0']);
});

test("a mission's model and payer are not another runner's", () => {
  expect([{}, { runner: 'codex' }].map((agent) => modelOf({ model: 'opus' }, agent))).toEqual(['opus', undefined]);
  expect(payersOf(['claude', 'codex'], 'api', null)).toBe('your API key and your Codex login');
});

test('runners in Settings are read as typed', () => {
  const setting = '\r\n Goose="C:\\Program Files\\goose.exe" acp --with=a\r\n';
  expect(runnersFault(setting)).toBeNull();
  expect(commandFromSettings(setting, 'goose')).toEqual(['C:\\Program Files\\goose.exe', 'acp', '--with=a']);
  for (const bad of ['goose acp', 'goose =', 'a = b\nA = c', 'claude = x']) expect(runnersFault(bad), bad).toBeTruthy();
});
