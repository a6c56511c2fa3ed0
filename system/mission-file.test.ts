import Ajv from 'ajv/dist/2020';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod/mini';
import { test } from '../testing/each-sandbox';
import { ROOT } from '../testing/sandbox';
import { missionSchema } from '../shared/mission/schema';
import { DOMAINS } from '../shared/row';
import { loadMission } from './mission-file';

const CLEAN = `name: Café
workspace: work
agents:
  - id: A
    domain: general
    task: First
    owns: [src/**]
    stages:
      - label: One
        gate: true
  - id: B
    domain: general
    task: Second
    after: ["A:1"]
    stages:
      - label: Two
`;
const load = (box, content, name = 'mission.yaml') => loadMission(box.write(path.join(box.dir, name), content));

test.for([
  ['a cycle', ['task: First', 'task: First\n    after: [B]'], 7, /cycle: A → B → A/],
  ['an unknown dependency', ['"A:1"', 'C'], 14, /C, which is not in this mission/],
  ['a stage that is not there', ['A:1', 'A:2'], 14, /A has no stage 2/],
  ['a duplicate id', ['id: B', 'id: agent-a'], 11, /Duplicate id/],
  ['a misspelt key', ['gate: true', 'gaet: true'], 10, /"gaet" is not a key here. The keys are label, gate, check/],
  ['a repeated key', ['gate: true', 'gate: true\n        gate: false'], 11, /unique/],
  ['a pattern that YAML takes for an alias', ['src/**', '*.md'], 7, /Put quotes around a pattern/],
  ['a pattern that YAML takes for a map', ['src/**', 'src/*.{ts,js}'], 7, /Put quotes around a pattern/],
  ['a gate that is neither yes nor no', ['gate: true', 'gate: maybe'], 10, /gate: .*boolean/],
  ['a missing workspace', ['workspace: work', 'workspace: nowhere'], 2, /is not a folder that exists/],
  ['a worktree with no repository', ['work\n', 'work\nworktree: true\n'], 2, /Worktrees need a git repository/],
  ['overlapping ownership', ['task: Second', 'task: Second\n    owns: ["**/*.ts"]'], 14, /overlaps "src\/\*\*" of A/],
  ['ownership outside the workspace', ['src/**', '../x'], 7, /inside the workspace/],
])('%s is reported with its line', async ([, [from, to], line, message], { box }) => {
  const { faults } = await load(box, CLEAN.replace(from, to));
  expect(faults).toContainEqual(expect.objectContaining({ line, message: expect.stringMatching(message) }));
});

test('the forms that people type and save give the same mission', async ({ box }) => {
  const { mission } = await load(box, CLEAN);
  const typed = CLEAN.replace('gate: true', 'Gate: Yes')
    .replace('["A:1"]', 'A:1')
    .replace('[src/**]', 'src/**')
    .replace('- label: Two', '- Two')
    .replace('general', 'General');
  const json = JSON.stringify(parse(CLEAN), null, '\t');
  for (const [content, name] of [
    [typed],
    [Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le')],
    [`\`\`\`yaml\n${CLEAN}\`\`\`\n`],
    [CLEAN.replaceAll('  ', '\u00A0\u00A0')],
    [json, 'm.json'],
    [json.replace('Café', '\\u001b[32mCafé\\u001b[0m\\u0000'), 'm.json'],
    [json.replace('{', '{ /* not tests, *only* code */'), 'm.json'],
    [`// plan\n${json.replace(/\n\}$/, ',\n}')}`, 'm.json'],
  ]) {
    expect(await load(box, content, name)).toMatchObject({ mission, faults: [] });
  }
  expect((await load(box, json.replace('"gate"', '"gaet"'), 'm.json')).faults[0].line).toBe(15);
});

test('an alias bomb and an oversized file are refused', async ({ box }) => {
  const bomb = Array.from(
    { length: 30 },
    (_, at) => `k${at}: &a${at} [${at ? Array(9).fill(`*a${at - 1}`) : 'x'}]`,
  ).join('\n');
  expect((await load(box, bomb)).faults[0].message).toMatch(/alias/i);
  await expect(load(box, '#'.repeat(2 << 20))).rejects.toThrow('the limit is 1 MB');
});

test('the published schema is current, and there is a sound example for each domain', async () => {
  const schema = z.toJSONSchema(missionSchema, { io: 'input' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../mission.schema.json');
  for (const domain of DOMAINS) {
    const file = path.join(ROOT, 'examples', `${domain}.yaml`);
    const { mission, faults } = await loadMission(file);
    expect([mission.agents[0].domain, faults]).toEqual([domain, []]);
    expect(new Ajv().validate(schema, parse(fs.readFileSync(file, 'utf8')))).toBe(true);
  }
});
