// Starts the built app or the floor, and runs code in it through probe.cjs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { appFlags, ELECTRON } from '../testing/app';
import { now, ROOT, sleep } from '../testing/sandbox';
import { size } from '../testing/size';

const SUBJECTS = { floor: path.join(ROOT, 'bench/floor'), app: ROOT };

export function launch(box, subject, ...flags) {
  if (subject === 'floor') box.write('floor.txt', 'Ready');
  const args = ['-r', path.join(ROOT, 'bench/probe.cjs'), SUBJECTS[subject], ...appFlags(box), ...flags];
  const startedAt = now();
  const child = spawn(ELECTRON, args, { env: box.env, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const kill = () => process.kill(-child.pid, 'SIGKILL');
  // A part that fails must not leave its app running.
  process.once('exit', kill);
  child.once('exit', () => process.off('exit', kill));
  const waiting = new Map();
  const reply = (id) => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
  child.on('message', ({ id, value, error }) =>
    error ? waiting.get(id).reject(new Error(error)) : waiting.get(id).resolve(value),
  );
  const app = {
    pid: child.pid,
    startedAt,
    tray: reply('tray'),
    firstCard: reply('first card'),
    inMain(code) {
      const id = waiting.size;
      child.send({ id, code });
      const late = sleep(120_000, null, { ref: false }).then(() => Promise.reject(new Error('Timed out')));
      return Promise.race([reply(id), late]).catch(({ message }) => Promise.reject(new Error(`${message}: ${code}`)));
    },
    inPage: (code) => app.inMain(`probe.inPage(${JSON.stringify(code)})`),
    /** When a check first held on screen. */
    shown: (check) => app.inPage(`painted(() => ${check})`),
    /** Milliseconds from an action in the page until a check holds on screen. */
    time: (action, check) =>
      app.inPage(`{ const from = now(); ${action}; painted(() => ${check}).then((at) => at - from) }`),
    /** The longest that the main process, or the page, was held since this was last asked. */
    mainStall: () => app.inMain('probe.longestStall()'),
    pageStall: () => app.inPage('longestStall()'),
    /** Waits until the button is armed and the page is at rest. Resolves to the time of the click. */
    async press(id, label) {
      const button = `find('#card-${id} button:not([aria-disabled])', '${label}')`;
      await app.shown(button);
      // A text that raises a flag must be opened before it can be approved.
      if (await app.inPage(`${button}?.textContent === 'Proceed…'`)) {
        await app.time(`find('#card-${id}').click()`, `${button}?.textContent === 'Proceed'`);
      }
      await sleep(50);
      return app.inPage(`{ const at = now(); ${button}.click(); at }`);
    },
    async kill() {
      kill();
      await once(child, 'exit');
    },
  };
  return app;
}

/** An app with its first cards on screen, and start-up over. */
export async function open(box, subject = 'app', ...flags) {
  const app = launch(box, subject, ...flags);
  await app.firstCard;
  await sleep(size(1500, 200));
  return app;
}
