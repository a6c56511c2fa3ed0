// What each worker and its set-up said and did, as lines of text.
import fs from 'node:fs';
import path from 'node:path';
import { keyOf } from '../../shared/names';
import { timestamp } from '../../shared/text';
import { StateFolder } from '../../state/folder';
import { readRange, unlessMissing, withRegularFile } from '../../state/read';
import { maskSecrets } from '../../state/secrets';
import { makeDir } from '../../state/write';
import type { MissionHost } from './host';

const TAIL_BYTES = 64 * 1024;

export const activityFile = (folder: StateFolder, missionId: string, agentId: string): string =>
  path.join(folder.missionDir(missionId), `${keyOf(agentId)}.log`);

export function activityLogger({ folder, problems, clock }: MissionHost, missionId: string, agentId: string) {
  const file = activityFile(folder, missionId, agentId);
  return (text: string): void =>
    problems.attempt('activity log', () => {
      makeDir(path.dirname(file));
      fs.appendFileSync(file, `${timestamp(clock.now())} ${maskSecrets(text)}\n`, { mode: 0o600 });
    });
}

export function readActivity(folder: StateFolder, missionId: string, agentId: string): string {
  const tail = (fd: number, size: number): string => {
    const text = readRange(fd, Math.max(0, size - TAIL_BYTES), size).toString();
    return size > TAIL_BYTES ? text.slice(text.indexOf('\n') + 1) : text;
  };
  const file = activityFile(folder, missionId, agentId);
  return unlessMissing(() => withRegularFile(file, fs.constants.O_RDONLY, tail)) ?? '';
}
