import { sweepCode } from '../../state/code-store';
import { namesIn } from '../../state/read';
import type { Agents } from '../agents';
import type { Basics } from '../basics';

/** Removes what was kept for the diffs of agents whose cards are gone. */
export async function sweepEndedCode({ folder }: Basics, agents: Agents): Promise<void> {
  if (!agents.isUpToDate) return;
  for (const key of namesIn(folder.dir('code'))) {
    const record = agents.reader.records.values.get(key);
    // A record that cannot be read has its own message, and a file that is held open goes next time.
    if (!record || record.dismissed) await sweepCode(folder, key).catch(() => {});
  }
}
