// Kills the real app at a random moment around a click, for a file agent and a connected agent in turn.
import { launchApp } from '../testing/app';
import { makeSandbox, now, sleep, until } from '../testing/sandbox';

/** The click and the kill go by the wall clock, since a round trip to the page takes longer than a decision. */
async function clickAndKill(app, button) {
  const pid = await app.electron.evaluate(() => process.pid);
  let acknowledged = false;
  app.page.on('console', (message) => (acknowledged ||= message.text() === 'acknowledged'));
  const clickAt = now() + 150;
  await button.evaluate((element, at) => {
    const card = element.closest('article');
    new MutationObserver(() => /sent\.|received/.test(card.textContent) && console.log('acknowledged')).observe(card, {
      subtree: true,
      childList: true,
    });
    setTimeout(() => element.click(), at - performance.timeOrigin - performance.now());
  }, clickAt);
  const killAt = clickAt + Math.random() ** 2 * 40;
  await sleep(Math.max(0, killAt - now()));
  process.kill(pid, 'SIGKILL');
  await app.exited;
  return acknowledged;
}

export async function appKills(desktop, kills) {
  const box = makeSandbox();
  Object.assign(box.env, desktop.env);
  let app = await launchApp(box);
  const stages = kills / 2 + 1;
  const fileAgent = box.fileAgent({
    id: 'AGENT-FILE',
    stages,
    gates: Array.from({ length: stages }, (_, at) => at + 1),
    pollMs: 20,
  });
  await box.start('CONNECTED', stages);
  const result = { killed: 0, acknowledged: 0, savedUnacknowledged: 0, unsaved: 0, lost: 0, skipped: 0 };

  for (let round = 0; round < kills; round++) {
    const id = round % 2 ? 'CONNECTED' : 'AGENT-FILE';
    const stage = Math.floor(round / 2) + 1;
    const gate = id === 'CONNECTED' && (await box.gate(id, `Stage ${stage}`));
    const stageNow = () =>
      gate ? stage + Number(gate.stdout.includes('"advance"')) : fileAgent.stdout.match(/working on stage/g).length;
    const button = () =>
      app
        .card(id)
        .filter({ hasText: `Stage ${stage}/` })
        .getByRole('button', { name: 'Proceed', disabled: false });
    await button().waitFor();
    const wasAcknowledged = await clickAndKill(app, button());
    result.killed++;

    app = await launchApp(box);
    await app.card(id).waitFor();
    // A saved decision may have to wait for the dead app's lock to go stale. An unsaved one is asked for again.
    await until(async () => stageNow() > stage || (await button().isVisible()));
    if (stageNow() > stage) result[wasAcknowledged ? 'acknowledged' : 'savedUnacknowledged']++;
    else {
      result[wasAcknowledged ? 'lost' : 'unsaved']++;
      await button().click();
      await until(() => stageNow() > stage);
    }
    await sleep(400);
    if (stageNow() !== stage + 1) result.skipped++;
  }
  await app.kill();
  await box.dispose();
  return result;
}
