import { useState } from 'react';

interface PictureProps {
  url: string;
  label: string;
  onError?(): void;
}

/** Always an <img>, in which an SVG can run no script, follow no link and load nothing. */
export function Picture({ url, label, onError }: PictureProps) {
  const [fullSize, setFullSize] = useState(false);
  return (
    <button
      className="picture"
      aria-pressed={fullSize}
      title={fullSize ? 'Fit to the pane' : 'Show at full size'}
      onClick={() => setFullSize(!fullSize)}
    >
      <img src={url} alt={label} decoding="async" onError={onError} />
    </button>
  );
}
