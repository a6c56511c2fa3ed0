import path from 'node:path';
import type { Format } from '../shared/format';
import { readPrivate } from './private-file';
import { namesIn, stampOf } from './read';

/** The parsed JSON files of one private folder, by name without `.json`. A file is read again only when it changes. */
export class FolderCache<T> {
  readonly dir: string;
  readonly values = new Map<string, T>();
  readonly problems = new Map<string, Error>();
  readonly #format: Format<T>;
  readonly #stamps = new Map<string, string>();

  constructor(dir: string, format: Format<T>) {
    this.dir = dir;
    this.#format = format;
  }

  /** Returns whether the file had changed. A damaged file keeps its last good value. */
  refresh(key: string): boolean {
    const file = path.join(this.dir, `${key}.json`);
    try {
      const stamp = stampOf(file);
      if (stamp === (this.#stamps.get(key) ?? '')) return false;
      const value = readPrivate(file, this.#format);
      this.problems.delete(key);
      if (value) {
        this.#stamps.set(key, stamp);
        this.values.set(key, value);
      } else {
        this.#stamps.delete(key);
        this.values.delete(key);
      }
    } catch (error) {
      this.#stamps.set(key, 'unread');
      this.problems.set(key, error as Error);
    }
    return true;
  }

  refreshAll(): this {
    const present = namesIn(this.dir).flatMap((name) => (name.endsWith('.json') ? [name.slice(0, -5)] : []));
    for (const key of new Set([...present, ...this.#stamps.keys()])) this.refresh(key);
    return this;
  }
}
