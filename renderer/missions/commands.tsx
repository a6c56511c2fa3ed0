import { useRef } from 'react';
import { toast } from '../actions';

/** Lines for the operator's terminal, with a button that copies them. */
export function Commands({ lines }: { lines: string[] }) {
  const ref = useRef<HTMLPreElement>(null);
  const copy = (): void => {
    if (ref.current) getSelection()?.selectAllChildren(ref.current);
    // The page is granted no permissions, and so has no clipboard API.
    if (document.execCommand('copy')) toast('Copied.');
  };
  return (
    <div className="commands">
      <pre ref={ref}>{lines.join('\n')}</pre>
      <button type="button" onClick={copy}>
        Copy
      </button>
    </div>
  );
}
