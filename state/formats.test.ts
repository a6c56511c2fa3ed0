import { createHash } from 'node:crypto';
import { GRANTS_FORMAT } from '../shared/grants';
import { JOURNAL_FORMAT } from '../shared/journal';
import { expect } from 'vitest';
import * as z from 'zod/mini';
import { DRAFTS_FORMAT } from '../shared/drafts';
import { MARK_FORMAT } from '../shared/diff/snapshot';
import { EVENT_FORMAT } from '../shared/history';
import { APPROVAL_FORMAT } from '../shared/mission/approvals';
import { ASSIGNMENT_FORMAT } from '../shared/mission/assignment';
import { LAUNCH_FORMAT } from '../shared/mission/launched';
import { PROJECTS_FORMAT } from '../shared/projects';
import {
  ACTIVITY_FORMAT,
  ADVICE_FORMAT,
  ANSWER_FORMAT,
  DECISION_FORMAT,
  RECORD_FORMAT,
  REQUEST_FORMAT,
} from '../shared/records';
import { MEMORY_FORMAT } from '../shared/supervision/memory';
import { ARCHIVE_FORMAT } from '../supervisor/missions/archives';
import { test } from '../testing/each-sandbox';
import { startMcp } from '../testing/mcp';
import { work } from '../testing/model';
import { FROZEN_MISSION, thawFormatOne } from '../testing/thaw';
import { readApprovals } from './approvals';
import { FILES_FORMAT } from './attachments/store';
import { CONTENT_FORMAT, History } from './history';
import { PRESENCE_FORMAT } from './presence';
import { readPrivate, writePrivate } from './private-file';

const FORMATS = {
  GRANTS_FORMAT,
  JOURNAL_FORMAT,
  ACTIVITY_FORMAT,
  ADVICE_FORMAT,
  ANSWER_FORMAT,
  APPROVAL_FORMAT,
  ARCHIVE_FORMAT,
  ASSIGNMENT_FORMAT,
  CONTENT_FORMAT,
  DECISION_FORMAT,
  DRAFTS_FORMAT,
  EVENT_FORMAT,
  FILES_FORMAT,
  LAUNCH_FORMAT,
  MARK_FORMAT,
  MEMORY_FORMAT,
  PRESENCE_FORMAT,
  PROJECTS_FORMAT,
  RECORD_FORMAT,
  REQUEST_FORMAT,
};

// If this fails for a version that has been released, add a migration. Otherwise an older program would strip the new field.
test('no schema changes without its version', () => {
  const shapeOf = (schema) =>
    JSON.stringify(z.toJSONSchema(schema), (key, value) => (key === 'description' ? undefined : value));
  const digests = Object.entries(FORMATS).map(
    ([name, { version, schema }]) =>
      `${name} ${version} ${createHash('sha256').update(shapeOf(schema)).digest('hex').slice(0, 8)}`,
  );
  expect(digests).toMatchInlineSnapshot(`
    [
      "GRANTS_FORMAT 1 6e877f60",
      "JOURNAL_FORMAT 1 5d891267",
      "ACTIVITY_FORMAT 2 3474cfa4",
      "ADVICE_FORMAT 1 606f599e",
      "ANSWER_FORMAT 2 d4e614a2",
      "APPROVAL_FORMAT 1 3fd0cace",
      "ARCHIVE_FORMAT 1 2d6b0423",
      "ASSIGNMENT_FORMAT 2 d7fd586a",
      "CONTENT_FORMAT 2 75c26a85",
      "DECISION_FORMAT 2 7a8188a4",
      "DRAFTS_FORMAT 1 b06fc8f4",
      "EVENT_FORMAT 2 f77df366",
      "FILES_FORMAT 1 4e8dcc37",
      "LAUNCH_FORMAT 2 4b0cf7bb",
      "MARK_FORMAT 1 4ce37330",
      "MEMORY_FORMAT 2 a2138d87",
      "PRESENCE_FORMAT 1 7dfee5ba",
      "PROJECTS_FORMAT 1 0d81b9e7",
      "RECORD_FORMAT 2 25b89325",
      "REQUEST_FORMAT 2 448e7dc5",
    ]
  `);
});

test.for(Object.entries(FORMATS))("a newer version's file is neither read nor replaced: %s", ([, format], { box }) => {
  const text = `{"version":${format.version + 1},"added":true}`;
  const file = box.write('file.json', text);
  for (const use of [() => readPrivate(file, format), () => writePrivate(file, format, {})])
    expect(use).toThrow('a newer AgenticOS wrote it');
  expect(box.read('file.json')).toBe(text);
});

test('a server that is still running leaves a newer record alone, and holds its agent', async ({ box }) => {
  const server = await startMcp(box);
  const event = { hook_event_name: 'PreToolUse', session_id: 's' };
  await server.call('hook', { ...event, tool_name: 'mcp__plugin_agenticos_aos__start', tool_input: { agent_id: 'A' } });
  await server.call('start', { agent_id: 'A', task: 'Work', total_stages: 2 });
  const newer = JSON.stringify({
    ...JSON.parse(box.read('private/agents/agent-a.json')),
    version: RECORD_FORMAT.version + 1,
    added: true,
  });
  box.write('private/agents/agent-a.json', newer);
  expect((await server.call('stage', work('A', 'Work'))).error).toContain('a newer AgenticOS wrote it');
  expect((await server.call('hook', { ...event, tool_name: 'Bash' })).hookSpecificOutput.permissionDecision).toBe(
    'deny',
  );
  expect(box.read('private/agents/agent-a.json')).toBe(newer);
});

test("a newer version's history lines are counted, and not called damaged", ({ box, folder }) => {
  box.write('private/history/events.jsonl', '{"version":99}\n');
  expect(new History(folder).search('', null, false)).toMatchObject({ newerLines: 1, damagedLines: 0 });
});

test('code that format 1 approved is kept when an agent rewrites its record before the app has run', async ({
  box,
  folder,
}) => {
  thawFormatOne(box);
  await box.verb(['start', 'LATE'], { env: { AGENTICOS_AGENT_ID: 'LATE' } });
  expect(await box.verb(['gate', 'LATE'], { env: { AGENTICOS_AGENT_ID: 'LATE' } })).toMatchObject({
    action: 'complete',
  });
  expect(readApprovals(folder, FROZEN_MISSION)).toMatchObject([
    { agentId: 'LATE', summary: 'Summary: Approved while paused' },
  ]);
});
