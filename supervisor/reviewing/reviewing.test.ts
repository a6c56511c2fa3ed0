import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { apiBackend } from '../../adapters/anthropic-api/backend';
import { claudeBackend } from '../../adapters/claude-code/backend';
import { gate } from '../../agent/operations/gate';
import { decode } from '../../shared/format';
import { DECISION_FORMAT } from '../../shared/records';
import { png } from '../../testing/attachments';
import { actAs, launchByHand } from '../../testing/by-hand';
import { test as base } from '../../testing/each-sandbox';
import { makeRepository, oneGate, writeFiles } from '../../testing/mission';
import { say, startModel, work } from '../../testing/model';
import { CLAUDE, range, until } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';

async function open(box, name) {
  const model = await startModel();
  Object.assign(process.env, {
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_OAUTH_TOKEN: 'login',
    AGENTICOS_CLAUDE_PATH: CLAUDE,
  });
  const app = await supervise(box, {
    backend: async () => (name === 'api' ? apiBackend('key', fetch) : claudeBackend('')),
  });
  const ask = (kind = 'review', text = '') => app.ask({ ...app.gateOf('A'), kind, ask: text, file: null });
  const pane = () => app.readPane({ agentId: 'A' });
  async function job(replies, kind = 'review', text = '') {
    model.replies.push(...replies);
    await until(() => app.card('A').gate.id);
    ask(kind, text);
    await app.checkUp();
    await until(() => !app.card('A').gate.job || app.card('A').gate.job.error, 50_000);
    expect(app.card('A').gate.job?.error).toBeUndefined();
    return pane().review;
  }
  const told = (turn) =>
    model.requests
      .at(turn)
      .body.messages[0].content.map(({ text }) => text ?? '')
      .join('');
  return { app, model, ask, pane, job, told };
}

const test = base.extend({
  setUp: async ({ box }, provide) => {
    let opened;
    await provide(async (name = 'api') => (opened = await open(box, name)));
    await opened?.app.quit();
    opened?.model.close();
  },
});

async function submit(box, files, more = {}) {
  const agent = actAs(box, 'A');
  await agent.start({ task: 'Work', total_stages: 2 });
  writeFiles(box, box.work, files);
  await gate(agent.context, { ...work('A', 'Done'), ...more });
  return agent;
}

const read = (file, from = 1) => ({ action: 'read', path: file, from });
const KEY_LINE = 'Zm9vYmFyMTIzNDU2Nzg5MGFiY2RlZmdoaWprbG1ub3BxcnN0dXZ3eHl6QUJDREVG';
const pem = (kind) => `-----${kind} RSA PRIVATE KEY-----`;

for (const name of ['api', 'claude'])
  test(`on ${name}, it sees the snapshot and the images, and nothing else`, async ({ box, setUp }) => {
    const outside = box.write(path.join(box.home, 'private.txt'), 'OUTSIDE-TEXT');
    makeRepository(box, {
      'lib/a.js': 'one\ntwo\n',
      'lib/caller.js': 'useIt(one);\n',
      'key.pem': [pem('BEGIN'), `MII${KEY_LINE}`, KEY_LINE, KEY_LINE, pem('END'), 'after the key'].join('\n'),
      'CLAUDE.md': 'AGENT-ORDERS',
      '.gitignore': '.env\n*.png\n*.log\n',
    });
    if (process.platform !== 'win32') fs.symlinkSync(outside, path.join(box.work, 'link'));
    const { model, job, told } = await setUp(name);
    const files = { 'lib/a.js': 'one\nthree\n', '.env': 'IGNORED-TEXT', 'shot.png': png(), 'run.log': 'LOG-TEXT' };
    await submit(box, files, { attach: ['shot.png', 'run.log'] });
    writeFiles(box, box.work, { 'lib/caller.js': 'LIVE-TEXT' });
    const look = [
      ...['.\\lib\\caller.js', 'link', '.env', outside, '../home/private.txt', 'lib'].map((file) => read(file)),
      read('key.pem', 3),
      { action: 'search', words: 'USEIT(' },
      { action: 'search', words: KEY_LINE.slice(0, 8) },
      { action: 'list', path: '.' },
      { action: 'attachment', path: 'run.log' },
    ];
    const notes = [
      { file: 'lib/a.js', line: 2, text: 'Why three?' },
      { file: 'lib/a.js', line: 2, removed: true, text: 'Keep two.' },
      { file: 'lib/caller.js', line: 99, text: 'Stale.' },
      { file: 'nowhere.js', line: 1, text: 'Add it.' },
    ];
    const review = await job([
      { look, notes: ['First thought'] },
      { verdict: 'PASS', notes },
    ]);
    expect(told(0)).toContain('1  one\n2 -two\n2 +three');
    const answers = ['1 useIt(one);', 'lib/caller.js:1 useIt', '6 after the key', 'No line holds that', '1 LOG-TEXT'];
    for (const text of [...answers, 'outside the snapshot', '\nlib/\n', 'First thought'])
      expect(told(1)).toContain(text);
    for (const { raw, body } of model.requests) {
      expect(raw).not.toMatch(new RegExp(`OUTSIDE-TEXT|IGNORED-TEXT|LIVE-TEXT|AGENT-ORDERS|${KEY_LINE}`));
      expect((body.tools ?? []).map((tool) => tool.name)).toEqual(name === 'api' ? [] : ['StructuredOutput']);
      expect(body.messages[0].content.filter(({ type }) => type === 'image')).toHaveLength(1);
    }
    expect(review).toMatchObject({ verdict: 'PASS', turns: 2, tokens: 40_100 });
    expect(review.placed).toMatchObject([
      { file: 'lib/a.js', side: 'new', line: 2, quote: 'three' },
      { side: 'old', line: 2, quote: 'two' },
      { file: 'lib/caller.js', line: null },
    ]);
    expect(review.notes).toMatch(/^1\. `lib\/a.js:2`: Why three\?[^]*4\. `nowhere.js`: Add it/);
  }, 60_000);

test('a large diff is read file by file within the budget, and what was not read is named', async ({ box, setUp }) => {
  makeRepository(box);
  const { model, job, told } = await setUp();
  const text = (name) =>
    range(4000)
      .map((at) => `const ${name}${at} = 'a line of some length';\n`)
      .join('');
  await submit(box, { 'a.js': text('a'), 'b.js': text('b'), 'c.js': 'small\n' });
  const next = () => {
    const from = Number([...told(-1).matchAll(/"from": (\d+)/g)].at(-1)?.[1] ?? 1);
    return told(-1).includes('a3999') ? { verdict: 'PASS' } : { look: [{ action: 'diff', path: 'a.js', from }] };
  };
  const review = await job(Array(12).fill(next));
  expect([told(0).includes('1 +small'), told(0).includes('const a0'), told(-1).includes('const a0 ')]).toEqual([
    true,
    false,
    false,
  ]);
  expect(review.notes).toMatch(/^The reviewer did not see all of `b.js`\./);

  model.replies = [];
  const endless = ({ raw }) =>
    raw.includes('Give your verdict now') ? { verdict: 'REVISE' } : { look: [read('c.js')] };
  expect(await job(Array(12).fill(endless))).toMatchObject({ verdict: 'REVISE', turns: 12 });
  const costly = (request) => ({ content: [say(JSON.stringify({ notes: [], ...endless(request) }))], tokens: 140_000 });
  expect(await job(Array(12).fill(costly))).toMatchObject({ turns: 3, tokens: 420_150 });
}, 60_000);

test('a review waits for the checks, and a PASS stands only while none has failed', async ({ box, setUp }) => {
  const signal = path.join(box.tmp, 'exit-code');
  makeRepository(box, {
    'check.js': `setInterval(() => {
      const code = require('fs').readFileSync(${JSON.stringify(signal)}, 'utf8');
      if (code) console.log('CHECK-OUTPUT'), process.exit(Number(code));
    }, 20);`,
  });
  box.write(signal, '');
  const { app, model, ask, pane, told } = await setUp();
  const stages = [{ label: 'Work', run: [`"${process.execPath}" check.js`], retries: 0 }];
  const agent = await (await launchByHand(box, app, [oneGate('A', { stages })])).agent('A');
  await agent.submit({ 'a.js': 'a\n' });
  await until(() => app.card('A').gate.checks[0].state === 'running');
  model.replies.push({ verdict: 'PASS' });
  ask();
  await app.checkUp();
  expect([app.card('A').gate.job.queued, model.requests]).toEqual([true, []]);
  box.write(signal, '1');
  await until(() => app.card('A').gate.verdict === 'REVISE');
  expect(told(0)).toMatch(/failed: exit 1\n.*CHECK-OUTPUT/);
  for (const [code, verdict] of [
    ['0', 'PASS'],
    ['1', 'REVISE'],
  ]) {
    box.write(signal, code);
    app.rerunChecks(app.gateOf('A'));
    await until(() => app.card('A').gate.verdict === verdict);
    expect(box.read('outputs/agent-a-review.md').split('\n')[0]).toBe(verdict);
    expect(pane().review.notes.includes('a check failed')).toBe(code === '1');
  }
  await app.decide('A', 'redo');
  expect(await agent.hear()).toMatchObject({
    verdict: 'REVISE',
    verdict_notes: expect.stringContaining('behind PASS'),
  });
}, 60_000);

for (const kind of ['connected', 'file'])
  test(`a ${kind} agent gets every answer, and a send back keeps the notes of a PASS`, async ({ box, setUp }) => {
    const { app, job, told } = await setUp();
    if (kind === 'file') box.fileAgent({ id: 'A', stages: 1, gates: [1], pollMs: 50 });
    const agent = kind === 'connected' && (await submit(box, {}));
    await job([say('It is free.')], 'research', 'Its price?');
    await job([say('It is MIT.')], 'research', 'Its licence?');
    await job([{ verdict: 'PASS' }]);
    await app.decide('A', 'send-back', 'Shorter.');
    const { findings, verdict_notes: notes } = agent
      ? await agent.hear()
      : await until(() => box.read('outputs/agent-a-review.md').startsWith('REVISE')).then(() => ({
          findings: box.read('outputs/agent-a-research.md'),
          verdict_notes: box.read('outputs/agent-a-review.md'),
        }));
    for (const text of [findings, told(2)]) expect(text).toMatch(/price\?\s+It is free[^]*licence\?\s+It is MIT/);
    expect(told(1)).toContain('It is free.');
    expect(notes).toMatch(/Shorter\.[^]*1\. Notes behind PASS/);
  });

test('the one answer that format 1 kept is still there', () => {
  const findings = { question: 'Why?', text: 'Because.', tokens: 1 };
  const stored = { version: 1, gateId: 'g', hash: '', action: 'advance', note: '', review: null, findings, at: 0 };
  expect(decode(DECISION_FORMAT, stored).findings).toEqual([findings]);
});
