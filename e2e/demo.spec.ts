import { expect, test } from '../testing/fixtures';

test('the demo catches a false claim with a real check, and shows a diff and an attachment', async ({ launch }) => {
  const app = await launch();
  const tab = (name) => app.page.getByRole('tab', { name }).click();
  await app.click('Run the demo');
  await expect(app.card('DEMO-04')).toContainText(/needs you.*all tests pass/);
  await app.select('DEMO-04');
  await tab('Checks');
  await expect(app.pane().locator('mark')).toContainText('exactly $50: wanted 4500, got 5000');
  await tab('Code');
  await expect(app.pane()).toContainText('sum > 5000');
  await app.select('DEMO-02');
  await tab('Files');
  await expect
    .poll(() =>
      app
        .pane()
        .locator('img')
        .first()
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(320);
});
