import { SVG } from '../../shared/attachments';
import { clip } from '../../shared/text';
import { PlainText } from '../pane/pieces';
import { offThread } from '../ui/off-thread';
import { useLoaded } from '../ui/use-loaded';
import { addressOf } from './bytes';
import { checkDrawable } from './drawable';
import { Picture } from './picture';

const PATIENCE_MS = 10_000;
const draw = offThread<string, string>('diagram-worker.js', PATIENCE_MS);

/** A Mermaid diagram. Its source can say more than is drawn, so that is at hand too. */
export function Diagram({ source }: { source: string }) {
  const { value: url, error } = useLoaded(source, async (signal) =>
    addressOf(checkDrawable(await draw(source, signal)), SVG, signal),
  );
  return (
    <div className="diagram">
      {url && <Picture url={url} label="Diagram" />}
      {error && <p className="warning">The diagram is not drawn: {clip(error, 300)}</p>}
      <details open={!url}>
        <summary>Diagram source</summary>
        <PlainText text={source} />
      </details>
    </div>
  );
}
