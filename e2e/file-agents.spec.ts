import { expect, test } from '../testing/fixtures';
import { held, say } from '../testing/model';
import { until } from '../testing/sandbox';

const SEARCH = [
  { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'limits' } },
  {
    type: 'web_search_tool_result',
    tool_use_id: 'srvtoolu_1',
    content: [
      { type: 'web_search_result', url: 'https://example.org/limits', title: 'Rate limits', encrypted_content: 'x' },
    ],
  },
];

test('three protocol agents go from first stage to completion and dismissal', async ({ box, model, launch }) => {
  test.setTimeout(180_000);
  box.withKey();
  let app = await launch();
  await until(() => box.exists('approval_queue.json'));
  const one = box.fileAgent({ id: 'AGENT-01', stages: 3, gates: [1, 2, 3] });
  const two = box.fileAgent({ id: 'AGENT-02', domain: 'game-dev', stages: 2, gates: [1, 2] });
  const three = box.fileAgent({ id: 'AGENT-03', domain: 'general', stages: 3, gates: [1], failAt: 2 });
  const atGate = (id, stage) => expect(app.card(id)).toContainText(new RegExp(`needs you.*Stage ${stage}/`));
  await expect(app.page.getByRole('banner')).toContainText('3 need you');

  await test.step('proceed, then an error', async () => {
    await app.select('AGENT-03');
    await expect(app.pane()).toContainText(
      /Summary\s*Part 1 is written.*Confidence\s*High.*Result of stage 1, attempt 1/s,
    );
    await app.press('AGENT-03', 'Proceed');
    await expect(app.card('AGENT-03')).toContainText('ToolError: The compiler crashed at stage 2');
    expect(three.stdout).toMatch(
      /took \{"agent_id":"AGENT-03","decision":"proceed","reviewer_context":null,"decided_at":"[\d-]+T[\d:]+Z"\}/,
    );
  });

  await test.step('research, with a paused turn', async () => {
    const rest = held();
    model.replies.push({ content: SEARCH, stop_reason: 'pause_turn' }, rest.reply);
    await app.press('AGENT-01', 'Research more');
    await app.page.getByLabel('Question').fill('What is the real limit?');
    await app.click('Start research');
    await expect(app.card('AGENT-01-research')).toContainText('for AGENT-01');
    await until(() => box.row('AGENT-01').awaiting === 'research');
    rest.release(say('The limit is 60 a minute.'));
    await expect(app.card('AGENT-01-research')).toContainText('complete');
    await expect(app.pane()).toContainText('The limit is 60 a minute.');
    await expect(app.pane().getByRole('link', { name: 'Rate limits' })).toBeVisible();
    expect(box.row('AGENT-01-research').spawned_by).toBe('AGENT-01');
    expect(box.read('outputs/agent-01-research.md')).toContain('https://example.org/limits');
    expect(model.requests[0].raw).toContain('What is the real limit?');
    expect(model.requests[1].body.messages[1].content).toEqual(SEARCH);
    expect(one.stdout).not.toContain('stage 2');
    await app.press('AGENT-01', 'Proceed');
    await atGate('AGENT-01', 2);
    expect(one.stdout).toContain('"decision":"proceed","reviewer_context":"state/outputs/agent-01-research.md"');
  });

  await test.step('a failed review, then PASS on retry', async () => {
    model.replies.push({ status: 401 }, { verdict: 'PASS' });
    await app.press('AGENT-01', 'Review by agent');
    await expect(app.card('AGENT-01')).toContainText('Review failed: The key or login was refused');
    expect(box.queue()).toEqual([]);
    expect(box.exists('outputs/agent-01-review.md')).toBe(false);
    await app.press('AGENT-01', 'Retry');
    await expect(app.pane()).toContainText(
      'PASS by claude-haiku-4-5-20251001 · 1 of 12 turns · 20,050 of 500,000 tokens',
    );
    await app.press('AGENT-01', 'Proceed');
    await atGate('AGENT-01', 3);
    await expect(app.card('AGENT-01')).not.toContainText('PASS');
  });

  await test.step('REVISE and redo', async () => {
    model.replies.push({ verdict: 'REVISE' });
    await app.press('AGENT-02', 'Review by agent');
    await app.press('AGENT-02', 'Redo stage');
    await until(() => two.stdout.includes('stage 1, attempt 2'));
    await atGate('AGENT-02', 1);
    // The agent's row still holds the old verdict, which belongs to the old output.
    expect(box.row('AGENT-02').reviewer_verdict).toMatch(/^REVISE/);
    await expect(app.card('AGENT-02')).not.toContainText('REVISE');
    await app.press('AGENT-02', /^Proceed$/);
    await atGate('AGENT-02', 2);
  });

  await test.step('a restart mid-review, and REJECT where an earlier stage had PASS', async () => {
    const before = model.requests.length;
    model.replies.push(held().reply, { verdict: 'REJECT', notes: ['This does not PASS.'] });
    await app.press('AGENT-01', 'Review by agent');
    await until(() => model.requests.length > before);
    await app.kill();
    app = await launch();
    await expect(app.card('AGENT-01')).toContainText('REJECT');
    await app.press('AGENT-01', 'Redo stage');
    await until(() => one.stdout.includes('stage 3, attempt 2'));
    expect(one.stdout.match(/^read .*/gm)).toEqual(['read PASS at stage 2', 'read REJECT at stage 3']);
  });

  await test.step('last-stage gates, completion and dismissal', async () => {
    await Promise.all([atGate('AGENT-01', 3), atGate('AGENT-02', 2)]);
    await app.press('AGENT-01', /^Proceed$/);
    await app.press('AGENT-02', /^Proceed$/);
    await Promise.all([one.done, two.done]);
    for (const id of ['AGENT-01', 'AGENT-02']) await expect(app.card(id)).toContainText(/complete.*Proceed received/);
    await expect(app.page.getByText('without your approval')).toHaveCount(0);
    for (const id of ['AGENT-01', 'AGENT-02', 'AGENT-03']) await app.press(id, 'Dismiss');
    await expect(app.page.getByText('No agents yet')).toBeVisible();
    await expect.poll(() => [box.rows(), box.queue()]).toEqual([[], []]);
  });
});

test('Send back reaches a file agent as a REVISE signed by the operator', async ({ box, launch }) => {
  const app = await launch();
  await until(() => box.exists('approval_queue.json'));
  const agent = box.fileAgent({ id: 'AGENT-01', stages: 1, gates: [1], pollMs: 200 });
  await expect(app.pane().getByRole('button', { name: 'Send back' })).toBeVisible();
  await expect(app.pane().getByRole('button', { name: /Proceed anyway|Stop/ })).toHaveCount(0);
  await app.click('Send back');
  await expect(app.page.getByRole('alert')).toContainText('Write a note first');
  await app.page.getByLabel('Note').fill('Use the other table.');
  await app.press('AGENT-01', 'Send back');
  await until(() => agent.stdout.includes('attempt 2'));
  expect(box.read('outputs/agent-01-review.md')).toBe('REVISE\n\nUse the other table.\n\nBy the operator.\n');

  await app.page.getByRole('tab', { name: 'Changes' }).click();
  await expect(app.pane()).toContainText(
    /Use the other table.*-Result of stage 1, attempt 1.*\+Result of stage 1, attempt 2/s,
  );
});
