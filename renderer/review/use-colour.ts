import { useEffect, useState } from 'react';
import type { Line } from '../../shared/diff/lines';
import type { Span } from './rows';

type Colours = Map<Line, Span[]>;

let worker: Worker | undefined;
let asked = 0;
const waiting = new Map<number, (spans: Span[][]) => void>();
const known = new WeakMap<Line[], Promise<Colours>>();

function startWorker(): Worker {
  const started = new Worker('colour-worker.js', { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<{ id: number; spans: Span[][] }>) => {
    waiting.get(data.id)?.(data.spans);
    waiting.delete(data.id);
  });
  return started;
}

function coloursOf(path: string, lines: Line[]): Promise<Colours> {
  const colours =
    known.get(lines) ??
    new Promise<Colours>((resolve) => {
      waiting.set(++asked, (spans) => resolve(new Map(lines.map((line, at) => [line, spans[at] ?? []]))));
      (worker ??= startWorker()).postMessage({ id: asked, path, lines });
    });
  known.set(lines, colours);
  return colours;
}

/** Null at first: lines are drawn plain until their colours come. */
export function useColours(path: string, lines: Line[]): Colours | null {
  const [colours, setColours] = useState<Colours | null>(null);
  useEffect(() => {
    let wanted = true;
    void coloursOf(path, lines).then((found) => wanted && setColours(found));
    return () => void (wanted = false);
  }, [path, lines]);
  return colours;
}
