import { expect } from 'vitest';
import { CLAUDE_SESSIONS } from '../../adapters/claude-code/hook-events';
import { freshRecord } from '../../shared/record-steps';
import { isInTerminal } from '../../shared/supervision/condition';
import { changeRecord, readRecord } from '../../state/records';
import { test } from '../../testing/each-sandbox';
import { row } from '../../testing/sandbox';
import { Callers, serverAsOwner } from './callers';

const event = CLAUDE_SESSIONS.parse({ hook_event_name: 'SessionEnd', session_id: 'one' });
const inTerminal = (folder, id, status) =>
  changeRecord(folder, id, () => ({
    ...freshRecord(`work-${id.toLowerCase()}`, { ...row(id), status }, 1),
    owner: serverAsOwner(event, 'one'),
    conversation: { session: 'one', wakes: true, awaitsHelpers: false, toldOfMove: null },
  }));

test('after /clear, a complete agent is no longer in its terminal, and keeps its conversation', async ({ folder }) => {
  folder.ensure();
  await inTerminal(folder, 'A', 'complete');
  await new Callers(folder, null, true).endSession(event);
  const record = readRecord(folder, 'A');
  expect([isInTerminal(record, () => true), record.halt, record.conversation.session]).toEqual([false, null, 'one']);
});

test('a session that failed one task and started another is the second agent', async ({ folder }) => {
  folder.ensure();
  await inTerminal(folder, 'A', 'error');
  await inTerminal(folder, 'B', 'active');
  const [own] = await new Callers(folder, null, true).agentsOf(event.caller, event);
  expect(own.row.agent_id).toBe('B');
});
