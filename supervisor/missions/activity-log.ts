// What each worker and its set-up said and did, as lines of text.
import path from 'node:path';
import { keyOf } from '../../shared/names';
import { timestamp } from '../../shared/text';
import { StateFolder } from '../../state/folder';
import { appendToLog } from '../../state/journal';
import { readLastLines } from '../../state/read';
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
      appendToLog(file, `${timestamp(clock.now())} ${maskSecrets(text)}\n`);
    });
}

export const readActivity = (folder: StateFolder, missionId: string, agentId: string): string =>
  readLastLines(activityFile(folder, missionId, agentId), TAIL_BYTES);
