// Starts a program outside a mission, in a folder of its own.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { commandFromSettings } from '../../shared/runners';
import type { Settings } from '../../shared/settings';
import { newId } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import { startGuarded } from '../../system/processes/guarded';
import { Link, type LinkOrder } from './link';
import { findInstalled, presetOf } from './presets';
import { openSession } from './sessions';
import { reply } from './tool-calls';

type Order = Pick<LinkOrder, 'preset' | 'onUpdate'> & { onRefusal?(): void };

/** It is refused whatever it asks for. Settles once its processes are gone. */
export async function withOnlooker<T>(order: Order, cwd: string, work: (link: Link) => Promise<T>): Promise<T> {
  await adoptLoginEnvironment();
  const link = new Link({
    ...order,
    model: undefined,
    purpose: 'review',
    start: (program, env) => startGuarded({ program, cwd, env, mark: newId() }),
    onPermission: async (request) => (order.onRefusal?.(), reply(request, false)),
  });
  try {
    return await work(link);
  } finally {
    await link.stop();
  }
}

export async function inEmptyFolder<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = await fs.promises.mkdtemp(path.join(os.tmpdir(), 'agenticos-'));
  return work(dir).finally(() => fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 5 }));
}

/** Opens a session, and asks no model. */
export async function tryRunner(runner: string, { runners, reviewer }: Settings): Promise<boolean> {
  await adoptLoginEnvironment();
  const command = commandFromSettings(runners, runner);
  const preset = presetOf(runner, command);
  if (!command && reviewer !== runner && !findInstalled(preset.command)) return false;
  await inEmptyFolder((cwd) => withOnlooker({ preset, onUpdate() {} }, cwd, (link) => openSession(link, { cwd })));
  return true;
}
