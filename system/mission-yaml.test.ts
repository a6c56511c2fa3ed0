import path from 'node:path';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { loadMission, writeMission } from './mission-file';

const file = (box, agent = '', stage = '', top = '') =>
  box.write(
    path.join(box.dir, 'mission.yaml'),
    `name: N\nworkspace: work\nagents:\n  - id: A\n    domain: general\n    ${agent.startsWith('task') ? agent : `task: T\n    ${agent}`}\n    stages:\n      - label: L\n        ${stage}\n${top}`,
  );

test.for([
  ['Fix issue #123 but keep the schema', 'Fix issue #123 but keep the schema', /^Line 6: .* kept/],
  ['#123 is back', '#123 is back', /^Line 6: .* kept/],
  ['Close # 12 and #13', 'Close # 12 and #13', /^Line 6: .* kept/],
  ['Fix issue\n      #123 today', 'Fix issue #123 today', /^Line 6: .* kept/],
  ['Escape the # sign', 'Escape the', /^Line 6: "# sign" was read as a comment/],
  ['Port it to C#', 'Port it to C#', /^$/],
  ['Fix it  # a remark', 'Fix it', /^$/],
  ['"Fix #1" #remark', 'Fix #1', /^$/],
  ['Fix it\n    #model: opus', 'Fix it', /^$/],
  ['!Urgent fix', '!Urgent fix', /^$/],
])('task: %s', async ([typed, task, note], { box }) => {
  const { mission, faults, notes } = await loadMission(file(box, `task: ${typed}`));
  expect([mission?.agents[0].task, faults, notes.join()]).toEqual([task, [], expect.stringMatching(note)]);
});

test.for([
  ['check: #1 must pass', { check: '#1 must pass' }],
  ['run: grep -q "bug #1" log', { run: 'grep -q "bug #1" log' }],
  ['run: npm test #slow', { run: 'npm test' }],
  ["run: echo it\\'s  # a remark", { run: "echo it\\'s" }],
  ['run: ! grep TODO a.js', { run: '! grep TODO a.js' }],
  ['Run: [a, true]\n        retries: "0"', { run: ['a', 'true'], retries: 0 }],
])('on a stage, %s', async ([typed, stage], { box }) => {
  expect((await loadMission(file(box, '', typed))).mission.agents[0].stages[0]).toEqual({ label: 'L', ...stage });
});

test.for([
  ['src/**, docs/**', ['src/**', 'docs/**']],
  ['["src/**,docs/**;"]', ['src/**', 'docs/**']],
  ['src/** docs/**', ['src/**', 'docs/**']],
  ['src/{a,b}/**', ['src/{a,b}/**']],
  ['src/{a, b}/**, My Notes/*.md', ['src/{a,b}/**', 'My Notes/*.md']],
  ['\n      - src/**\n      - !src/api/**', ['src/**', '!src/api/**']],
  ['[src/**, !src/api/**]', ['src/**', '!src/api/**']],
  ['[!src/api/**, src/**]', ['!src/api/**', 'src/**']],
])('owns: %s', async ([typed, owns], { box }) => {
  expect((await loadMission(file(box, `owns: ${typed}`))).mission?.agents[0].owns).toEqual(owns);
});

test('caps and rules are read as typed, and an unknown runner is named', async ({ box }) => {
  const { mission } = await loadMission(file(box, 'budget_usd: .5', '', 'allow: Bash(a; b, c), Read\nrunner: Claude'));
  expect(mission).toMatchObject({ allow: ['Bash(a; b, c)', 'Read'], runner: 'claude', agents: [{ budget_usd: 0.5 }] });
  expect((await loadMission(file(box, '', '', 'runner: hal'))).faults[0].message).toContain('"hal" is not a runner');
});

test('saving keeps the comments, and reads back the same', async ({ box }) => {
  const from = file(
    box,
    'task: Fix #1\n    # Why this model\n    model: opus  # costly',
    'gate: yes # always',
    '# The end\n',
  );
  const { mission } = await loadMission(from);
  mission.agents.unshift({ id: 'B', domain: 'general', task: 'New', stages: [{ label: 'M' }] });
  writeMission(from, mission, from);
  expect(box.read(from.replace(box.dir, '..'))).toMatch(
    /task: "Fix #1"\n.*gate: true # always.*# Why this model\n +model: opus # costly.*# The end/s,
  );
  expect(await loadMission(from)).toMatchObject({ mission, faults: [], notes: [] });
});
