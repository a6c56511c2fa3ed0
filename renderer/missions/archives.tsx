import { useState } from 'react';
import type { ArchiveView } from '../../shared/mission/views';
import { messageOf } from '../../shared/text';
import { act, confirm, toast } from '../actions';
import { call } from '../bridge';
import { BusyButton } from '../ui/busy-button';
import { useReply } from '../ui/use-reply';
import { openForm } from './draft';

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const PAGE = 20;

async function runAgain(archiveId: string): Promise<void> {
  try {
    openForm(await call('reuseArchive', { archiveId }));
  } catch (error) {
    toast(messageOf(error), true);
  }
}

function ArchiveItem({ archive, onChange }: { archive: ArchiveView; onChange(): void }) {
  const { id: archiveId, name, workspace, startedAt, worktrees, branches } = archive;
  const remove = ({ agentId, dir, why }: ArchiveView['worktrees'][number]): void =>
    confirm(
      `Remove the worktree of ${agentId}?`,
      `${dir} was kept because ${why}. Its files are deleted for good. Approved code stays on its branch.`,
      'Remove',
      () => void act('removeWorktree', { archiveId, agentId }).then(onChange),
    );
  return (
    <li aria-label={name}>
      <div className="archive-line">
        <span>
          <strong>{name}</strong>{' '}
          <span className="muted">
            · {DAY.format(startedAt)} · <code>{workspace}</code>
          </span>
        </span>
        <div className="buttons end">
          <BusyButton onPress={() => act('openArchive', { archiveId })}>Open folder</BusyButton>
          <BusyButton onPress={() => runAgain(archiveId)}>Run again</BusyButton>
        </div>
      </div>
      {worktrees.map((kept) => (
        <div key={kept.dir} className="archive-line">
          <span className="muted">
            The worktree <code>{kept.dir}</code> was kept because {kept.why}.
          </span>
          <div className="buttons end">
            <button onClick={() => remove(kept)}>Remove worktree…</button>
          </div>
        </div>
      ))}
      {branches.map((branch) => (
        <p key={branch} className="muted">
          Approved code that was not merged was put on <code>{branch}</code>.
        </p>
      ))}
    </li>
  );
}

/** `version` changes when a mission comes or goes. */
export function Archives({ version }: { version: unknown }) {
  const [removals, setRemovals] = useState(0);
  const [shown, setShown] = useState(PAGE);
  const { value: archives = [] } = useReply('listArchives', undefined, [version, removals]);
  if (!archives.length) return null;
  return (
    <section className="archives box" aria-label="Archives">
      <h2>Archives</h2>
      <ul className="members">
        {archives.slice(0, shown).map((archive) => (
          <ArchiveItem key={archive.id} archive={archive} onChange={() => setRemovals(removals + 1)} />
        ))}
      </ul>
      {archives.length > shown && <button onClick={() => setShown(shown + PAGE)}>Show older</button>}
    </section>
  );
}
