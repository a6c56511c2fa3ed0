import { afterEach, expect, vi } from 'vitest';
import { test } from '../testing/each-sandbox';
import { until } from '../testing/sandbox';

const { platform } = process;
const runAs = (value) => Object.defineProperty(process, 'platform', { value });

afterEach(() => {
  runAs(platform);
  vi.useRealTimers();
});

// Linux has the same ps as macOS, so there it also takes the way of macOS.
test.for(platform === 'linux' ? ['linux', 'darwin'] : [platform])(
  'on %s a process is not taken for an earlier one with its pid',
  async (system, { box }) => {
    const { child, done } = box.spawn(process.execPath, ['-e', 'console.log(); setInterval(() => {}, 1000)']);
    await new Promise((resolve) => child.stdout.once('data', resolve));
    runAs(system);
    vi.resetModules();
    const { isAlive, processRef, seemsAlive } = await import('./processes');
    const now = Date.now();
    const live = system === 'linux' ? processRef(child.pid) : { pid: child.pid, born: String(now) };
    const earlier = { pid: child.pid, born: system === 'linux' ? '1' : String(now - 600_000) };
    // Late enough that no process is trusted for being young.
    vi.useFakeTimers({ toFake: ['Date'], now: now + 120_000, shouldAdvanceTime: true });

    await until(() => !seemsAlive(earlier), 50_000);
    expect([seemsAlive(live), seemsAlive(processRef())]).toEqual([true, true]);
    vi.setSystemTime(now + 600_000);
    expect([isAlive(earlier), isAlive(live), isAlive({ ...earlier, pid: process.pid })]).toEqual([false, true, false]);
    child.kill();
    await done;
    expect([isAlive(live), seemsAlive(live)]).toEqual([false, false]);
  },
);
