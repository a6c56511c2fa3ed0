import { png } from '../testing/attachments';
import { expect, test } from '../testing/fixtures';
import { stageText, waitingRow } from '../testing/sandbox';

test('Settings shows what is stored, and history says what was removed', async ({ box, launch }) => {
  box.write('outputs/shot.png', png());
  box.seed([waitingRow('A', { task: 'Draw it' })], () => stageText('![](shot.png)'));
  const app = await launch();
  await app.card('A').waitFor();
  box.seed(
    [waitingRow('A', { task: 'Draw it', status: 'complete', updated_at: new Date(Date.now() + 5000).toISOString() })],
    () => stageText('![](shot.png)'),
  );
  await app.press('A', 'Dismiss');
  await expect(app.card('A')).toBeHidden();
  await app.shiftClock(40 * 86_400_000);

  await app.click('Settings');
  const storage = app.page.getByRole('region', { name: 'Storage' });
  await storage.scrollIntoViewIfNeeded();
  const attachments = storage.getByRole('group', { name: 'Attachments' });
  await expect(attachments).toContainText(`${Math.ceil(png().length / 1024)} KB`);
  await attachments.getByRole('button').click();
  await app.click('Remove');
  await expect(attachments.getByText('0 KB', { exact: true })).toBeVisible();

  await app.click('History');
  await app.page.getByText('Draw it').first().click();
  await expect(app.page.getByText('shot.png is no longer stored').first()).toBeVisible();
});
