// The small cards: sessions that are open, and are not supervised agents.
import path from 'node:path';
import { isFinished } from '../shared/row';
import type { SessionView } from '../shared/sessions';
import { shortenHome } from '../state/settings-file';
import { removeFile } from '../state/write';
import { Agents } from './agents';
import type { Basics } from './basics';

const OVERDUE_MS = 10_000;

export function ordinarySessions({ settings, clock }: Basics, agents: Agents): SessionView[] {
  const { sessions, records } = agents.reader;
  if (!sessions.values.size || !settings().showSessions) return [];
  const atWork = [...records.values.values()].filter(({ row, dismissed }) => !dismissed && !isFinished(row));
  const supervised = new Set(atWork.map(({ owner }) => owner?.caller));
  return [...sessions.values]
    .filter(([, { process, caller }]) => !supervised.has(caller) && agents.isAlive(process))
    .map(([id, { project, title, state, why, since }]) => ({
      id,
      project: shortenHome(project),
      title,
      state,
      why,
      since,
      overdue: state === 'needs-you' && clock.now() - since >= OVERDUE_MS,
    }));
}

/** A session that was killed could not remove its own file. */
export function forgetEndedSessions(agents: Agents): void {
  const { dir, values } = agents.reader.sessions;
  for (const [id, { process }] of values) if (!agents.isAlive(process)) removeFile(path.join(dir, `${id}.json`));
}
