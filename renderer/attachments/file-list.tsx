import type { Files } from '../../shared/attachments';
import { madeVisible } from '../pane/visible';
import { AttachmentView } from './attachment-view';

export const hasFiles = ({ attached, refused }: Files): boolean => attached.length + refused.length > 0;

/** What the Files tab holds. */
export function FileList({ files: { attached, refused } }: { files: Files }) {
  return (
    <div className="file-list">
      {refused.map(({ path, why }) => (
        <p key={path} className="warning">
          ⚠ <bdi>{madeVisible(path)}</bdi> was not attached: {why}.
        </p>
      ))}
      {attached.map((attachment) => (
        <AttachmentView key={attachment.sha256 + attachment.name} attachment={attachment} />
      ))}
    </div>
  );
}
