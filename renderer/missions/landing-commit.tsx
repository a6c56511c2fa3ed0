import { LIMITS } from '../../shared/limits';
import type { LandingPreview } from '../../shared/mission/landing';
import { plural, someOf } from '../../shared/text';
import { madeVisible } from '../pane/visible';

export type Commit = LandingPreview['commits'][number];

export function CommitItem({
  commit,
  message,
  onEdit,
}: {
  commit: Commit;
  message: string;
  onEdit(text: string): void;
}) {
  const { agentId, stages, files, fileCount } = commit;
  const name = `${agentId}, ${stages.length === 1 ? 'stage' : 'stages'} ${stages.join(', ')}`;
  return (
    <li>
      <details>
        <summary>
          <strong>{name}</strong>{' '}
          <span className="muted">
            · {plural(fileCount, 'file')}: {someOf(files, 3)}
          </span>
        </summary>
        <pre>
          {madeVisible(files.join('\n'))}
          {fileCount > files.length && `\nand ${fileCount - files.length} more`}
        </pre>
      </details>
      <textarea
        dir="auto"
        aria-label={`Message for ${name}`}
        maxLength={LIMITS.noteChars}
        value={message}
        onChange={({ target }) => onEdit(target.value)}
      />
    </li>
  );
}
