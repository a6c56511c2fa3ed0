import { expect, vi } from 'vitest';
import { CLAUDE_SESSIONS } from '../../adapters/claude-code/hook-events';
import { test } from '../../testing/each-sandbox';
import { row, until } from '../../testing/sandbox';
import { Meter } from './meter';

test('a reply that reaches the transcript after the first look is still measured', async ({ box, folder }) => {
  vi.stubEnv(process.platform === 'win32' ? 'USERPROFILE' : 'HOME', box.home);
  const transcript_path = box.write('transcript.jsonl', '');
  const context_window = { context_window_size: 200_000 };
  const event = CLAUDE_SESSIONS.parse({
    hook_event_name: 'PreToolUse',
    tool_use_id: 'call',
    transcript_path,
    context_window,
  });
  const activity = () => JSON.parse(box.read('private/activity/agent-01.json'));
  new Meter(folder, CLAUDE_SESSIONS).soon(event, { workId: 'work', row: row('AGENT-01') });
  expect((await until(activity)).contextPct).toBeNull();

  const reply = { type: 'assistant', message: { content: [{ id: 'call' }], usage: { input_tokens: 20_000 } } };
  box.write(transcript_path, `${JSON.stringify(reply)}\n`);
  expect(await until(() => activity().contextPct, 3000)).toBe(10);
});
