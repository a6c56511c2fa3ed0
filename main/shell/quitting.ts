import { app, dialog, powerMonitor } from 'electron';
import { setTimeout as sleep } from 'node:timers/promises';
import { plural } from '../../shared/text';
import type { Application } from '../application';
import type { MainWindow } from './window';

const CLOSE_PATIENCE_MS = 5000;

async function operatorAgrees(workers: number): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: `Quit and stop ${plural(workers, 'running worker')}?`,
    detail: 'Their missions are paused. You can resume them when you open the Command Center again.',
    buttons: ['Keep running', 'Stop workers and quit'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

/** Quitting asks first if workers are running, then waits for everything to be saved and stopped. */
export function guardQuit(application: Application, window: MainWindow): void {
  let phase: 'running' | 'closing' | 'closed' = 'running';
  let unattended = false;
  const quitUnasked = (): void => {
    unattended = true;
    app.quit();
  };
  // Preventing it buys the time to save. Windows sends no such event; workers die with the app there.
  powerMonitor.on('shutdown', (event?: Electron.Event) => {
    event?.preventDefault();
    quitUnasked();
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, quitUnasked);

  async function close(): Promise<void> {
    phase = 'closing';
    const { workerCount } = application.supervisor.snapshot;
    if (workerCount && !unattended && !(await operatorAgrees(workerCount))) return void (phase = 'running');
    window.quitting = true;
    await Promise.race([application.close(), sleep(CLOSE_PATIENCE_MS)]);
    phase = 'closed';
    // Electron ignores a quit that is asked for while the prevented one is still unwinding.
    setImmediate(() => app.quit());
  }

  app.on('before-quit', (event) => {
    if (phase !== 'closed') event.preventDefault();
    if (phase === 'running') void close();
  });
}
