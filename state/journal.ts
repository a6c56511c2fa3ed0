// Each agent's journal: one entry a line, appended by its session's server.
import fs from 'node:fs';
import path from 'node:path';
import { decode, encode } from '../shared/format';
import { JOURNAL_FORMAT, stepsOf, type JournalEntry, type Step } from '../shared/journal';
import { keyOf } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import { ACTIVITY_BYTES } from '../shared/storage';
import type { StateFolder } from './folder';
import { readLastLines, withRegularFile } from './read';
import { writeAtomic } from './write';

const KEPT_BYTES = ACTIVITY_BYTES / 2;

export const journalFile = (folder: StateFolder, agentId: string): string =>
  path.join(folder.dir('activity'), `${keyOf(agentId)}.jsonl`);

/** At its bound, the older half of the log goes. */
export function appendToLog(file: string, text: string): void {
  const { O_APPEND, O_CREAT, O_WRONLY } = fs.constants;
  const size = withRegularFile(file, O_WRONLY | O_APPEND | O_CREAT, (fd, before) => before + fs.writeSync(fd, text));
  if (size > ACTIVITY_BYTES) writeAtomic(file, readLastLines(file, KEPT_BYTES), { flush: false });
}

/** The line break comes first, so that a line which a kill cut short takes no other with it. */
export const appendToJournal = (folder: StateFolder, agentId: string, entry: JournalEntry): void =>
  appendToLog(journalFile(folder, agentId), `\n${encode(JOURNAL_FORMAT, entry)}`);

/** The steps of an agent's present work, as far back as `bytes` of its journal go. */
export function readSteps(folder: StateFolder, { row, workId }: AgentRecord, bytes = KEPT_BYTES): Step[] {
  const entries = readLastLines(journalFile(folder, row.agent_id), bytes)
    .split('\n')
    .flatMap((line) => {
      try {
        return line.includes(workId) ? decode(JOURNAL_FORMAT, JSON.parse(line)) : [];
      } catch {
        return [];
      }
    });
  return stepsOf(entries);
}
