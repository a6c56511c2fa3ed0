import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import path from 'node:path';
import * as z from 'zod/mini';
import { format } from '../../shared/format';
import { messageOf } from '../../shared/text';
import { between } from '../../shared/validation';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { log } from '../../system/log';

const DEFAULT = { width: 1280, height: 800 };
const GRIP = 100;
const coordinate = between(-100_000, 100_000);
const BOUNDS_FORMAT = format(
  z.object({
    x: coordinate,
    y: coordinate,
    width: between(1, 100_000),
    height: between(1, 100_000),
    maximized: z.boolean(),
  }),
);

const file = (): string => path.join(app.getPath('userData'), 'window.json');

/** Enough of the title bar is on a display for it to be dragged. */
const isReachable = ({ x, y, width }: Rectangle): boolean =>
  screen
    .getAllDisplays()
    .some(
      ({ workArea: area }) =>
        x + width - GRIP >= area.x &&
        x + GRIP <= area.x + area.width &&
        y >= area.y - 10 &&
        y + GRIP <= area.y + area.height,
    );

export function savedBounds(): Partial<Rectangle> & { maximized?: boolean } {
  const saved = peekPrivate(file(), BOUNDS_FORMAT);
  if (saved && isReachable(saved)) return saved;
  const area = screen.getPrimaryDisplay().workAreaSize;
  const { width, height } = saved ?? DEFAULT;
  return { width: Math.min(width, area.width), height: Math.min(height, area.height) };
}

export function saveBounds(window: BrowserWindow): void {
  try {
    writePrivate(
      file(),
      BOUNDS_FORMAT,
      { ...window.getNormalBounds(), maximized: window.isMaximized() },
      { flush: false },
    );
  } catch (error) {
    log(messageOf(error));
  }
}
