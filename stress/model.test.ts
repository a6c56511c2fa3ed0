import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { checkSchedules, play } from './model';

test('no schedule skips a gate, repeats a decision or hides a waiting agent', { timeout: 300_000 }, async () => {
  await expect(checkSchedules(600, 1)).resolves.toBeUndefined();
});

const eventsOf = (schedule) =>
  schedule.split(', ').map((event) => event.split(' ').map((word, at) => (at ? Number(word) : word)));

// Each is too rare for the quick run to find by chance.
test.for(
  Object.entries({
    'a slow agent erases the next entry':
      'agent 1 1, everyAgent 0 0, agent 2 2, crashWhileSending 0 0, agent 1 0, deliver 0 0, click 2 3, second 0 0, clickAll 0 0, longAgent 2 0, deliver 0 0, agent 2 1, agent 2 3, deliver 0 0, ask 2 1, everyAgent 0 0, halfMinute 0 0, finishJob 2 1',
    'a dismissed agent erases the next entry':
      'agent 2 3, deliver 0 0, click 2 3, deliver 0 0, longAgent 2 0, clickAll 0 0, agent 2 0, agent 2 1, agent 0 3, observe 0 0, agent 2 0, deliver 0 0, click 0 0, agent 2 1, deliver 0 0, click 2 3, agent 0 0, dismiss 0 0, deliver 0 0, reset 0 0, agent 0 0',
    'the output changes during a second review':
      'agent 2 3, deliver 0 0, ask 2 1, finishJob 2 0, ask 2 1, deliver 0 0, finishJob 2 1, agent 2 3, agent 2 3, observe 0 0, editOutput 2 0',
    "a predecessor's row is put back":
      'agent 0 3, deliver 0 0, click 0 3, agent 0 0, deliver 0 0, longAgent 0 0, agent 1 0, reuseId 0 0',
  }),
)('the app and a file agent agree on the verdict when %s', async ([, schedule]) => {
  await expect(play([false, false, false], eventsOf(schedule))).resolves.toBeUndefined();
});

test.for(
  Object.entries({
    "a predecessor's unseen waiting row does not take the new agent's decision": [
      2,
      'agent 0 3, deliver 0 0, click 0 3, agent 0 0, clickAll 0 0, longAgent 0 0, agent 3 0, reuseId 0 0, agent 3 0',
    ],
    "a predecessor's rows do not displace an agent with another task": [
      3,
      'agent 0 1, agent 10 0, agent 0 2, agent 5 0, deliver 0 0, reuseId 0 0, agent 1 0, deliver 0 0, agent 8 0',
    ],
    'a verdict that was read during a reset does not turn Proceed into a redo': [
      3,
      'everyAgent 0 0, agent 4 0, everyAgent 0 0, agent 0 1, finishJob 0 0, agent 4 0, deliver 0 0, click 10 0, deliver 0 0, ask 0 1, everyAgent 0 0, everyAgent 0 0, everyAgent 0 0, finishJob 0 1, clickAll 0 0, agent 0 0, reset 0 0, agent 4 0',
    ],
    "a predecessor's unseen active row is no skipped gate": [
      3,
      'agent 5 1, everyAgent 0 0, everyAgent 0 0, deliver 0 0, clickAll 0 0, agent 11 3, everyAgent 0 0, agent 5 1, deliver 0 0, reuseId 8 3, agent 11 1',
    ],
    'a redo whose output is seen before its row is no skipped gate': [
      4,
      'agent 0 2, everyAgent 0 0, agent 3 0, everyAgent 0 0, everyAgent 0 0, deliver 0 0, agent 1 0, deliver 0 0, click 5 3, deliver 0 0, doubleClick 0 0, agent 5 3, doubleClick 3 0, deliver 0 0, everyAgent 0 0, everyAgent 0 0, deliver 0 0, second 0 0, agent 3 2, clickAll 0 0, agent 1 0, agent 1 3, everyAgent 0 0',
    ],
  }),
)('%s', async ([, [agents, schedule]]) => {
  await expect(play(Array(agents).fill(false), eventsOf(schedule))).resolves.toBeUndefined();
});

/** The model, built over the real source with some of its text replaced. */
async function mutant(box, edits) {
  const file = path.join(box.dir, 'mutant.mjs');
  const applied = new Set();
  const transform = (code, id) =>
    id.includes('node_modules')
      ? null
      : edits.reduce(
          (text, [from, to]) => (text.includes(from) && applied.add(from) ? text.replace(from, to) : text),
          code,
        );
  await build({
    input: path.join(import.meta.dirname, 'model.ts'),
    platform: 'node',
    plugins: [{ name: 'mutate', transform }],
    output: { file, codeSplitting: false },
  });
  expect(applied.size).toBe(edits.length);
  return import(pathToFileURL(file).href);
}

test.for(
  Object.entries({
    'the one-entry rule': [
      ['const sent = queued ? null : next;', 'const sent = next;'],
      [
        'at === ours ||',
        "memory.get(keyOf(idOf(raw) ?? ''))?.gate?.deliveries.some((each) => each.state === 'queued' && isSameEntry(raw, each.entry)) ||",
      ],
    ],
    "the click's hash check": [[' || gate.hash !== hash', '']],
    "the agent's hash check": [['hash !== decision.hash', 'false']],
  }),
)('without %s, a gate opens with no decision of its own', { timeout: 300_000 }, async ([, edits], { box }) => {
  const model = await mutant(box, edits);
  const checking = model.checkSchedules(3000, 1, { endOnFailure: true, only: /no decision of its own/ });
  await expect(checking).rejects.toHaveProperty(
    'cause.message',
    expect.stringMatching(/took "\w+" with no decision of its own/),
  );
});

test('a kill just after the decision on an edited output leaves that output in history', async () => {
  const schedule =
    'agent 0 1, agent 0 0, agent 0 1, second 0 0, deliver 0 0, editOutput 0 0, deliver 0 0, click 0 0, stop 0 0';
  await expect(play([true, false, false], eventsOf(schedule))).resolves.toBeUndefined();
});
