// The app tells a worker not to act on an answer yet, with a file in its inbox.
import fs from 'node:fs';
import type { StateFolder } from './folder';
import { makeDir, removeFile } from './write';

/** `place`: another worker has its place. `rest`: it is being ended, and would lose whatever it took. */
const HOLDS = ['rest', 'place'] as const;
export type Hold = (typeof HOLDS)[number];

export const holdOn = (folder: StateFolder, agentId: string): Hold | undefined =>
  HOLDS.find((hold) => fs.existsSync(folder.hold(agentId, hold)));

export function putOnHold(folder: StateFolder, agentId: string, hold: Hold): void {
  makeDir(folder.inbox(agentId));
  fs.writeFileSync(folder.hold(agentId, hold), '');
}

export function liftHolds(folder: StateFolder, agentId: string): void {
  for (const hold of HOLDS) removeFile(folder.hold(agentId, hold));
}
