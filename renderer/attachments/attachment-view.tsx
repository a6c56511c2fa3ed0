import { useState } from 'react';
import { MERMAID, PDF, SVG, type Attachment } from '../../shared/attachments';
import { sizeWords } from '../../shared/storage';
import { act } from '../actions';
import { lazily } from '../ui/lazily';
import { useLoaded } from '../ui/use-loaded';
import { useNear } from '../ui/use-near';
import { addressOf, bytesOf } from './bytes';
import { Diagram } from './diagram';
import { checkDrawable } from './drawable';
import { Picture } from './picture';

const Pdf = lazily(async () => (await import('./pdf')).Pdf);

type Loaded = { url: string } | { pdf: Uint8Array } | { diagram: string };

async function load(attachment: Attachment, type: string, signal: AbortSignal): Promise<Loaded> {
  const bytes = await bytesOf(attachment, signal);
  const text = (): string => new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0]).decode(bytes);
  if (type === PDF) return { pdf: bytes };
  if (type === MERMAID) return { diagram: text() };
  if (type === SVG) checkDrawable(text());
  return { url: addressOf(bytes, type, signal) };
}

function Preview({ attachment, type, label }: { attachment: Attachment; type: string; label: string }) {
  const [ref, near] = useNear();
  const { value, error } = useLoaded(near ? attachment.sha256 : null, (signal) => load(attachment, type, signal));
  const [broken, setBroken] = useState(false);
  const why = broken ? 'it is damaged, or in a form that this window cannot read' : error;
  if (why) return <span className="warning">Not shown: {why.replace(/\.$/, '')}.</span>;
  if (!value)
    return (
      <span ref={ref} className="muted loading">
        Loading…
      </span>
    );
  if ('pdf' in value) return <Pdf bytes={value.pdf} />;
  if ('diagram' in value) return <Diagram source={value.diagram} />;
  const onError = (): void => setBroken(true);
  if (type.startsWith('image/')) return <Picture url={value.url} label={label} onError={onError} />;
  return <video src={value.url} aria-label={label} controls controlsList="nodownload nofullscreen" onError={onError} />;
}

/** Made of spans, since it may stand in a paragraph. */
export function AttachmentView({ attachment, caption }: { attachment: Attachment; caption?: string }) {
  const { sha256, name, bytes, mediaType } = attachment;
  return (
    <span className="attachment" role="figure" aria-label={name}>
      <span className="attachment-head">
        <span>
          {caption && <bdi>{caption} · </bdi>}
          <bdi className="attachment-name">{name}</bdi> <small>{sizeWords(bytes)}</small>
        </span>
        <button onClick={() => void act('showAttachment', { sha256, name })}>Show in folder</button>
      </span>
      {mediaType && <Preview key={sha256} attachment={attachment} type={mediaType} label={caption || name} />}
    </span>
  );
}
