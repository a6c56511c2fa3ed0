import fs from 'node:fs';
import { expect } from 'vitest';
import { aos, tool, work } from '../../testing/model';
import { WINE } from '../../testing/sandbox';
import { as, start, test } from '../../testing/workers';

const ID = 'SELF-TEST';
const KEY = 'sk-of-the-user-0123456789';
const steps = ({ checks }) => checks.map(({ name, ok }) => (ok ? name : `${name} failed`)).join(', ');

test('the self-test asks first, runs each step, and leaves nothing behind', async ({ scene: { box, model } }) => {
  const env = { TMPDIR: box.tmp };
  const unasked = await box.cli(['doctor', '--self-test']).done;
  expect([unasked.code, unasked.stderr, model.requests]).toEqual([
    1,
    expect.stringMatching(/\$0\.50.*login[^]*--yes/),
    [],
  ]);

  model.script(as(ID), [
    start(ID),
    tool('Write', { file_path: 'hello.txt', content: 'hello' }),
    aos('gate', work(ID, 'Done')),
  ]);
  model.replies.push({ verdict: 'REVISE' });
  const report = await box.verb(['doctor', '--self-test', '--yes'], { env });
  expect([report.ok, steps(report)], report.message).toEqual([
    true,
    `system, git, gate, check, review, approval${WINE ? '' : ', merge'}`,
  ]);
  expect([fs.readdirSync(box.tmp).filter((name) => name.includes('self-test')), box.rows()]).toEqual([[], []]);
});

test('a step that fails is named, and its report holds no key', async ({ scene: { box, model, setEnv } }) => {
  setEnv({ ANTHROPIC_API_KEY: KEY, AGENTICOS_REVIEWER: 'api' });
  const selfTest = () => box.verb(['doctor', '--self-test', '--yes']);
  model.script(as(ID), [start(ID), aos('gate', work(ID, 'I say that it is done'))]);
  expect(steps(await selfTest())).toBe('system, git, gate, check failed');

  model.script(as(ID), [{ status: 400, message: `No use for ${KEY} in ${box.home}` }]);
  const report = await selfTest();
  expect([report.ok, steps(report)]).toEqual([false, 'system, git, gate failed']);
  expect(report.message).toMatch(/No use for \[.*\] in ~/);
});
