import { useEffect, useState } from 'react';
import type { Side } from '../../shared/diff/lines';
import type { FileSummary } from '../../shared/diff/views';
import { messageOf, plural } from '../../shared/text';
import { call } from '../bridge';
import { useSession } from './session';

interface Shown {
  url?: string;
  facts?: string;
  problem?: string;
}

function Version({ file, side, type }: { file: number; side: Side; type: string }) {
  const session = useSession();
  const [{ url, facts, problem }, setShown] = useState<Shown>({});
  const [size, setSize] = useState('');
  useEffect(() => {
    const made = call('readDiffBytes', { ...session.refTo(file), side }).then(
      (bytes): Shown => ({
        url: URL.createObjectURL(new Blob([bytes as BlobPart], { type })),
        facts: plural(bytes.length, 'byte'),
      }),
      (error: unknown): Shown => ({ problem: messageOf(error) }),
    );
    void made.then(setShown);
    return () => void made.then((shown) => URL.revokeObjectURL(shown.url ?? ''));
  }, [session, file, side, type]);
  const title = side === 'old' ? 'Before' : 'After';
  return (
    <figure className={side}>
      <figcaption>
        <strong>{title}</strong> <small>{[size, facts].filter(Boolean).join(' · ')}</small>
      </figcaption>
      {problem && <p className="muted">{problem}</p>}
      {url && (
        <img
          src={url}
          alt={`${title}: ${session.index.files[file]?.path}`}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setShown({ facts, problem: 'It cannot be read as an image.' })}
        />
      )}
    </figure>
  );
}

export function Images({ file, status, type }: { file: number; status: FileSummary['status']; type: string }) {
  return (
    <div className="diff-images">
      {status !== 'added' && <Version file={file} side="old" type={type} />}
      {status !== 'deleted' && <Version file={file} side="new" type={type} />}
    </div>
  );
}
