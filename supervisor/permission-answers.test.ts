import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { until } from '../testing/sandbox';

test('the request of a process that was killed is cleared away', async ({ box, app }) => {
  box.env.CLAUDE_CODE_SESSION_ID = 'session';
  await box.start('A');
  const hook = (hook_event_name, command) =>
    box.cli(['hook'], {
      input: JSON.stringify({
        hook_event_name,
        session_id: 'session',
        tool_name: 'PowerShell',
        tool_input: { command },
      }),
    });
  await hook('PreToolUse', 'agenticos start A').done;
  const asking = hook('PermissionRequest', 'npm test');
  await until(() => app.card('A').requests.length);
  expect(fs.readdirSync(box.file('private/prompts'))).toHaveLength(1);
  asking.child.kill('SIGKILL');
  await until(() => !app.card('A').requests.length && !fs.readdirSync(box.file('private/prompts')).length);
});
