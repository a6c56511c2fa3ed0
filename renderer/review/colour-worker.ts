// Colours lines away from the page's thread, where a slow grammar could not hold up scrolling.
import type { Line } from '../../shared/diff/lines';
import { colour } from './colour';

self.addEventListener('message', ({ data }: MessageEvent<{ id: number; path: string; lines: Line[] }>) =>
  self.postMessage({ id: data.id, spans: colour(data.path, data.lines) }),
);
