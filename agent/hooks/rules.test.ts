import path from 'node:path';
import { expect } from 'vitest';
import { oneGate } from '../../testing/mission';
import { held } from '../../testing/model';
import { as, soon, start, test } from '../../testing/workers';

test('an agent that owns some files may still keep its own memory', async ({ scene: { box, model, launch } }) => {
  const files = [
    'projects/shop/memory/MEMORY.md',
    'plans/first.md',
    'settings.json',
    'projects/shop/memory/../a.jsonl',
  ];
  const own = (file) => `${box.env.CLAUDE_CONFIG_DIR}${path.sep}${file}`;
  model.script(as('A'), [start('A'), held().reply]);
  await launch([], 'claude', { agents: [oneGate('A', { owns: ['src/**'] })] });
  await soon(() => model.requestsOf(as('A')).length === 2);
  const { session } = JSON.parse(box.read('private/agents/agent-a.json')).owner;
  const refused = [];
  for (const file of files) {
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: session,
      tool_name: 'Write',
      tool_input: { file_path: own(file) },
    };
    if ((await box.cli(['hook'], { input: JSON.stringify(event) }).done).stdout.includes('may edit only'))
      refused.push(file);
  }
  expect(refused).toEqual(files.slice(2));
});
