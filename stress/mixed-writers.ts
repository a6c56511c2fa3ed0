// Locked and unlocked writers on one file, under the real app: the cards must converge, and a corrupt file be repairable.
import { launchApp } from '../testing/app';
import { range, sleep, until } from '../testing/sandbox';
import { withWriters } from './writers';

export async function mixedWriters(desktop, each) {
  const { converged, repaired } = await withWriters(async (write, box) => {
    Object.assign(box.env, desktop.env);
    const app = await launchApp(box);
    const numbers = range(each);
    const unlocked = numbers.map((at) => box.fileAgent({ id: `AGENT-FILE-${at}`, stages: 20, gates: [20] }));
    await Promise.all(numbers.map((at) => write(`LOCKED-${at}`, 100).done));
    await until(() => unlocked.every(({ stdout }) => stdout.includes('stage 20')), 60_000);
    const counts = `${each} need you${each} working`;
    const shown = () => app.page.getByRole('banner').getByRole('status').textContent();
    const settled = await until(async () => (await shown()) === counts).catch(() => false);

    await sleep(500);
    box.write('agents.json', box.read('agents.json').slice(0, 300));
    await app.click('Repair');
    const whole = await until(async () => box.rows().length === 2 * each && (await shown()) === counts).catch(
      () => false,
    );
    await app.kill();
    return { converged: settled, repaired: whole };
  });
  return { converged, repaired };
}
