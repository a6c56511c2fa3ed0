// Which app, if any, supervises a state folder. A pid file, because a held lock would write while idle.

import * as z from 'zod/mini';
import { encode, format } from '../shared/format';
import { processSchema, type ProcessRef } from '../shared/records';
import { commit } from './commit';
import type { StateFolder } from './folder';
import { peekPrivate, refuseIfNewer } from './private-file';
import { processRef, seemsAlive } from './processes';
import { removeFile } from './write';

export const PRESENCE_FORMAT = format(z.object({ process: processSchema, profile: z.string() }));

export function runningApp(folder: StateFolder, isAlive = seemsAlive): ProcessRef | null {
  const app = peekPrivate(folder.presence, PRESENCE_FORMAT)?.process;
  return app && isAlive(app) ? app : null;
}

/**
 * `profile` names the app's user data, which only one instance can use. So a claim under our own
 * profile is left from a shutdown, even if some other program now has its pid.
 */
export async function claimFolder(folder: StateFolder, profile: string, force: boolean): Promise<void> {
  const isFree = (): boolean => {
    const holder = peekPrivate(folder.presence, PRESENCE_FORMAT);
    if (!holder || !seemsAlive(holder.process)) return true;
    return holder.process.pid !== process.pid && (force || holder.profile === profile);
  };
  if (!isFree()) return;
  refuseIfNewer(folder.presence, PRESENCE_FORMAT);
  await commit(folder, folder.presence, {
    apply: () => (isFree() ? encode(PRESENCE_FORMAT, { process: processRef(), profile }) : null),
  });
}

export function releaseFolder(folder: StateFolder): void {
  if (runningApp(folder)?.pid === process.pid) removeFile(folder.presence);
}
