import path from 'node:path';
import type { Asked } from '../shared/grants';
import type { ToolCall } from '../shared/tool-call';
import { isInside, realPath } from './read';
import { expandHome } from './settings-file';

/** A call that was made from `cwd`, by an agent whose folder is `home`. */
export function askedIn(home: string | undefined, cwd: string, call: ToolCall): Asked {
  function within(name: string): string | null {
    if (!home || !name) return null;
    const [top, file] = [realPath(home), realPath(path.resolve(cwd, expandHome(name)))];
    return isInside(top, file) ? path.relative(top, file).split(path.sep).join('/') : null;
  }
  return { call, within };
}
