// Each agent's journal: one entry a line, appended by its session's server.
import fs from 'node:fs';
import path from 'node:path';
import { decode, encode } from '../shared/format';
import { JOURNAL_FORMAT, stepsOf, type JournalEntry, type Step } from '../shared/journal';
import { keyOf } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import type { StateFolder } from './folder';
import { readLastLines, withRegularFile } from './read';
import { writeAtomic } from './write';

/** At twice this size, the older half goes. */
const KEPT_BYTES = 2 * 1024 * 1024;

export const journalFile = (folder: StateFolder, agentId: string): string =>
  path.join(folder.dir('activity'), `${keyOf(agentId)}.jsonl`);

export function appendToJournal(folder: StateFolder, agentId: string, entry: JournalEntry): void {
  const file = journalFile(folder, agentId);
  const { O_APPEND, O_CREAT, O_WRONLY } = fs.constants;
  const size = withRegularFile(file, O_WRONLY | O_APPEND | O_CREAT, (fd, before) => {
    // The line break comes first, so that a line which a kill cut short takes no other with it.
    return before + fs.writeSync(fd, `\n${encode(JOURNAL_FORMAT, entry)}`);
  });
  if (size > 2 * KEPT_BYTES) writeAtomic(file, readLastLines(file, KEPT_BYTES), { flush: false });
}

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
