import { expect, test } from 'vitest';
import { checkMission } from './check';
import { missionNotes, stagesOf } from './implied';

const agent = (id, afters, fields = {}) => ({
  id,
  domain: 'general',
  task: 'Work',
  stages: afters.map((after) => ({ label: 'Work', after })),
  ...fields,
});
const check = (...agents) => checkMission({ name: 'Plan', workspace: '.', agents });

test('two agents may wait for earlier stages of each other, which become gates', () => {
  const { mission, faults } = check(agent('A', [[], ['B:1'], []]), agent('B', [[], ['A:2']]));
  expect(faults).toEqual([]);
  expect(mission.agents.map((each) => stagesOf(mission, each).map(({ gate }) => gate))).toEqual([
    [false, true, false],
    [true, false],
  ]);
});

test.for([
  [['B'], ['A:2'], 'cycle: A (stage 2) → B (stage 2) → A (stage 2).'],
  [['C'], [], 'A comes after C, which is not in this mission.'],
  [['B:3'], [], 'B has no stage 3.'],
  [['A:1'], [], 'A cannot come after a stage of its own.'],
])('a stage after %j is refused at that stage', ([a, b, message]) => {
  const [fault, ...rest] = check(agent('A', [[], a]), agent('B', [[], b])).faults;
  expect([fault.path.slice(0, 5), rest]).toEqual([['agents', 0, 'stages', 1, 'after'], []]);
  expect(fault.message).toContain(message);
});

test('an exclusion makes room for another owner, and a bad one is named', () => {
  const faultsOf = (owns) => check(agent('A', [[]], { owns }), agent('B', [[]], { owns: ['app/api/**'] })).faults;
  expect(faultsOf(['app/**', '!app/api/**'])).toEqual([]);
  expect(faultsOf(['app/**', '!app/api/*.ts'])[0].message).toContain('overlaps "app/**" of A');
  expect(faultsOf(['lib', '!../x'])).toMatchObject([{ path: ['agents', 0, 'owns', 1] }]);
});

test('the launch says what linked agents with and without worktrees will see', () => {
  const { mission, faults } = check(agent('A', [[]]), agent('B', [['A']], { worktree: true }), agent('C', [['B']]));
  expect(faults).toEqual([]);
  expect(missionNotes(mission).join('\n')).toMatch(
    /B can read the files of A in the workspace.*\n.*code of B as a copy/,
  );
});
