import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { gate } from '../../agent/operations/gate';
import { stage } from '../../agent/operations/steps';
import { pdf, png } from '../../testing/attachments';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { startMcp } from '../../testing/mcp';
import { makeRepository, oneGate } from '../../testing/mission';
import { stageText, until, waitingRow } from '../../testing/sandbox';
import { attachedImages } from './read';

const put = (box, name, content) => box.write(path.join(box.work, name), content);
const filesOf = (app, agentId = 'A') => app.readPane({ agentId }).work.files;
const namesOf = (files) => files.attached.map(({ name }) => name);

test('a gate is bound to its attachments, which history and exports keep', async ({ box, app, folder }) => {
  put(box, 'a.png', png());
  put(box, 'doc.pdf', pdf('One'));
  await box.start('A');
  const submit = async (work, ...flags) => {
    const before = app.card('A')?.gate?.id;
    await (
      await box.gate('A', work, '--timeout', '0.5', ...flags)
    ).done;
    await until(() => app.card('A').gate.id !== before && app.card('A').gate);
    return app.gateOf('A');
  };
  const first = await submit('See `a.png`, and `none.png`.', '--attach', 'doc.pdf');
  expect(filesOf(app)).toMatchObject({ attached: [{ name: 'doc.pdf' }, { name: 'a.png' }], refused: [] });
  put(box, 'a.png', png('red'));
  expect(await attachedImages(folder, filesOf(app))).toEqual([{ name: 'a.png', mediaType: 'image/png', bytes: png() }]);

  const second = await submit('See `a.png`, and `none.png`.', '--attach', 'doc.pdf');
  expect(second.hash).not.toBe(first.hash);
  expect(() => app.answer({ ...first, answer: 'proceed', note: '' })).toThrow();
  await app.decide('A', 'send-back');
  await box.verb(['gate', 'A']);

  const { hash } = await submit('Text alone.');
  const before = JSON.stringify([box.read('outputs/agent-a-stage-1.md'), null, false, null]);
  expect(hash).toBe(createHash('sha256').update(before).digest('hex'));

  const file = path.join(box.tmp, 'out.json');
  await app.exportHistory({ format: 'json', query: '', deep: false, file });
  const { attachments } = JSON.parse(fs.readFileSync(file, 'utf8')).find((entry) => entry.hash === second.hash);
  expect(attachments.map((name) => fs.readFileSync(path.join(box.tmp, name)))).toEqual([pdf('One'), png('red')]);
});

test('a bad attachment is refused by name, and nothing is submitted', async ({ box }) => {
  const huge = Buffer.from(png());
  huge.writeUInt32BE(1e6, 16);
  put(box, 'huge.png', huge);
  put(box, 'cut.png', png().subarray(0, 200));
  put(box, 'cut.pdf', pdf('One').subarray(0, 200));
  put(box, 'error.jpg', 'Not found');
  put(box, 'good.png', png());
  put(box, 'env.txt', `token ghp_${'a1B2c3'.repeat(6)}`);
  fs.truncateSync(put(box, 'big.bin', ''), 51 * 1024 * 1024);
  box.write(path.join(box.tmp, 'out.png'), png());
  fs.symlinkSync(path.join(box.work, 'good.png'), path.join(box.work, 'link.png'));
  fs.symlinkSync(box.tmp, path.join(box.work, 'linked'), 'junction');
  const server = await startMcp(box);
  await server.call('start', { agent_id: 'A', task: 'Work', total_stages: 2 });
  const stage = (attach) => server.call('stage', { agent_id: 'A', output: 'Work', attach });
  for (const [name, why] of Object.entries({
    'huge.png': 'it is 1000000 by 120 pixels',
    'cut.png': 'it is damaged',
    'cut.pdf': 'it is damaged',
    'error.jpg': 'it is damaged: it is not a JPG file',
    'env.txt': 'it holds a likely secret',
    'big.bin': 'it is too large: 51 MB, and the limit is 50 MB',
    'link.png': 'it is a link',
    'linked/out.png': 'it is outside the project',
    '../tmp/out.png': 'it is outside the project',
    'none.png': 'it does not exist',
  }))
    expect((await stage(['good.png', name])).error).toContain(`Cannot attach ${name}: ${why}`);
  const many = Array.from({ length: 51 }, (_, at) => put(box, `${at}.txt`, 'x'));
  expect((await stage(many)).error).toContain('50.txt: a stage can have at most 50');
  expect([box.row('A').stage, box.exists('private/attachments')]).toEqual([1, false]);
});

test('stages with no gate keep their attachments, until the id starts again', async ({ box, app }) => {
  put(box, 'a.png', png());
  await box.start('A');
  for (const verb of ['stage', 'done'])
    await box.verb([verb, 'A', '--output', '-', '--attach', 'a.png'], { input: 'Work' });
  await until(() => app.card('A').state === 'done');
  expect([filesOf(app), app.readStage({ agentId: 'A', stage: 1 }).files].flatMap(namesOf)).toEqual(['a.png', 'a.png']);
  await box.start('A');
  expect(fs.readdirSync(box.file('outputs'))).toEqual([]);
});

test("a file agent's come from the state folder alone, and a change makes a new gate", async ({ box, app }) => {
  const outside = put(box, 'out.png', png());
  box.write('outputs/a.png', png());
  box.write('doc.pdf', pdf('One'));
  const named = ['a.png', 'state/doc.pdf', outside, '../private/app.json', 'late.png'];
  box.seed([waitingRow('A')], () => stageText(named.map((name) => `![](${name})`).join('\n')));
  await until(() => app.card('A').gate.attachments === 2);
  expect(filesOf(app).refused.map(({ why }) => why)).toEqual([
    'it is outside the state folder',
    "it is one of the app's own files",
    'it does not exist (ENOENT)',
  ]);
  box.write('outputs/late.png', png('blue'));
  await until(() => app.card('A').gate.attachments === 3);
  const shown = app.gateOf('A');
  box.write('outputs/a.png', png('red'));
  expect(() => app.answer({ ...shown, answer: 'proceed', note: '' })).toThrow();
  await until(() => app.gateOf('A').hash !== shown.hash);
});

test('an output that is itself a PDF or a PNG is an attachment', async ({ box, app }) => {
  const outputs = { 'a (1).pdf': pdf('One'), 'b.md': png(), 'c.png': png().subarray(0, 99) };
  const rows = Object.keys(outputs).map((name) => waitingRow(name[0], { output_ref: `state/outputs/${name}` }));
  box.seed(rows, ({ output_ref }) => outputs[path.basename(output_ref)]);
  await until(() => app.card('c').gate);
  expect(['a', 'b'].map((id) => filesOf(app, id).attached[0].mediaType)).toEqual(['application/pdf', 'image/png']);
  expect(app.card('c').warnings).toEqual(['Cannot show c.png: it is damaged: its end is missing.']);
});

test("an archive has a worktree's attachments, from stages with and without a gate", async ({ box, app }) => {
  makeRepository(box);
  const stages = [{ label: 'Draw' }, { label: 'Report', gate: true }];
  const agent = await (await launchByHand(box, app, [oneGate('A', { stages })])).agent('A');
  agent.write({ 'a.png': png(), 'doc.pdf': pdf('One') });
  await stage(agent.context, { agent_id: 'A', output: '![](a.png)' });
  await gate(agent.context, { agent_id: 'A', output: 'Work', attach: ['doc.pdf'] });
  await app.decide('A');
  await agent.hear();
  await app.checkUp();
  await app.archive();
  const dir = box.file('archive', fs.readdirSync(box.file('archive'))[0]);
  const names = fs.readdirSync(path.join(dir, 'decisions-attachments'));
  expect(names.map((name) => name.slice(13)).toSorted()).toEqual(['a.png', 'doc.pdf']);
  expect(fs.readFileSync(path.join(dir, 'decisions.md'), 'utf8')).toMatch(/decisions-attachments\/\w+-doc.pdf/);
});
