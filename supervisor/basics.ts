// What the supervisor is given by whatever hosts it, and what it gives its parts.
import type { Backend } from '../adapters/backend';
import type { CardChanges } from '../shared/card';
import type { Settings } from '../shared/settings';
import { StateFolder } from '../state/folder';
import type { watchFolders } from '../state/watch';
import type { Clock } from './clock';
import { ProblemList } from './problem-list';

export interface SupervisorOptions {
  demo: boolean;
  /** Tells this app from a second one on the same folder. */
  profile: string;
  clock: Clock;
  watch: typeof watchFolders;
  settings(): Settings;
  apiKey(): Promise<string | null>;
  /** For reviews and research. Rejects with what to set up when there is none. */
  backend(): Promise<Backend>;
  /** Called after every step, whether or not a card changed. */
  onChange(changes: CardChanges): void;
  log(text: string): void;
}

/** What each of the supervisor's parts works with. None of them knows the supervisor itself. */
export interface Basics {
  folder: StateFolder;
  clock: Clock;
  problems: ProblemList;
  settings(): Settings;
  /** Asks for another step, soon. */
  requestStep(): void;
}
