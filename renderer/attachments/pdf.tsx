// pdf.js parses in a worker, and draws pages and their text alone: no script, form or link of the document comes alive.
// Its other build needs a newer browser than Electron's.
import { getDocument, GlobalWorkerOptions, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { useRef, useState } from 'react';
import { LIMITS } from '../../shared/limits';
import { useLoaded } from '../ui/use-loaded';

const LONGEST_SIDE = 8000;

GlobalWorkerOptions.workerSrc = 'pdf-worker.js';

/** See scripts/pdf-data.mjs. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const data = (await import(`./pdf-${filename.replace(/[^\w.-]/g, '')}.js`)) as { default: string };
    return Uint8Array.from(atob(data.default), (char) => char.charCodeAt(0));
  }
}

async function open(bytes: Uint8Array, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const task = getDocument({
    // The worker takes the memory that it is given.
    data: bytes.slice(),
    BinaryDataFactory: BundledData,
    useWorkerFetch: false,
    useWasm: false,
    wasmUrl: new URL('.', location.href).href,
    maxImageSize: LIMITS.imagePixels,
  });
  signal.addEventListener('abort', () => void task.destroy());
  return task.promise.catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Error('it needs a password') : error;
  });
}

function Page({ pdf, number }: { pdf: PDFDocumentProxy; number: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value: text, error } = useLoaded(number, async (signal) => {
    const page = await pdf.getPage(number);
    signal.throwIfAborted();
    const { width, height } = page.getViewport({ scale: 1 });
    const pixels = (canvas.current?.clientWidth || width) * Math.max(2, devicePixelRatio);
    const scale = Math.min(pixels / width, LONGEST_SIDE / Math.max(width, height));
    const viewport = page.getViewport({ scale });
    Object.assign(canvas.current ?? {}, { width: viewport.width, height: viewport.height });
    const drawing = page.render({ canvas: canvas.current, viewport });
    signal.addEventListener('abort', () => drawing.cancel());
    await drawing.promise;
    const { items } = await page.getTextContent();
    return items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  });
  return (
    <>
      {error && <span className="warning">This page is not shown: {error}</span>}
      <canvas ref={canvas} role="img" aria-label={`Page ${number}`} />
      <span className="unseen">{text?.slice(0, 20_000)}</span>
    </>
  );
}

export function Pdf({ bytes }: { bytes: Uint8Array }) {
  const { value: pdf, error } = useLoaded(bytes, (signal) => open(bytes, signal));
  const [number, setNumber] = useState(1);
  if (!pdf)
    return error ? <span className="warning">Not shown: {error}</span> : <span className="muted">Loading…</span>;
  const turn = (to: number): void => setNumber(Math.min(pdf.numPages, Math.max(1, Math.round(to) || 1)));
  return (
    <>
      {pdf.numPages > 1 && (
        <span className="buttons">
          <button aria-disabled={number === 1 || undefined} onClick={() => turn(number - 1)}>
            Previous page
          </button>
          <input type="number" aria-label="Page" value={number} onChange={({ target }) => turn(target.valueAsNumber)} />
          of {pdf.numPages}
          <button aria-disabled={number === pdf.numPages || undefined} onClick={() => turn(number + 1)}>
            Next page
          </button>
        </span>
      )}
      <Page pdf={pdf} number={number} />
    </>
  );
}
