// Whether this app is the one that supervises its state folder.
import type { Problem } from '../shared/card';
import { MEMORY_FORMAT } from '../shared/supervision/memory';
import { StateFolder } from '../state/folder';
import { claimFolder, releaseFolder, runningApp } from '../state/presence';
import { refuseIfNewer } from '../state/private-file';

export class FolderClaim {
  readonly #folder: StateFolder;
  readonly #profile: string;
  #state: 'waiting' | 'held' | 'released' = 'waiting';
  #rival: number | null = null;

  constructor(folder: StateFolder, profile: string) {
    this.#folder = folder;
    this.#profile = profile;
  }

  get isHeld(): boolean {
    return this.#state === 'held';
  }

  get isReleased(): boolean {
    return this.#state === 'released';
  }

  /** Looks at the disk, for a command that is about to count. */
  get isStillHeld(): boolean {
    return this.isHeld && runningApp(this.#folder)?.pid === process.pid;
  }

  get problem(): Problem | null {
    const text = `Another Command Center (process ${this.#rival}) supervises ${this.#folder.root}. This one takes over when that one quits.`;
    return this.#rival === null ? null : { id: 'rival', text, action: 'take-over' };
  }

  /** Claims the folder if it is free. `onGained` runs when it becomes ours, and the claim counts only if that succeeds. */
  async renew(takeOver: boolean, onGained: () => void): Promise<void> {
    if (!this.isHeld) refuseIfNewer(this.#folder.memory, MEMORY_FORMAT);
    await claimFolder(this.#folder, this.#profile, takeOver);
    if (this.isReleased) return;
    const holder = runningApp(this.#folder)?.pid ?? null;
    const ours = holder === process.pid;
    this.#rival = ours ? null : holder;
    if (ours && !this.isHeld) onGained();
    this.#state = ours ? 'held' : 'waiting';
  }

  release(): void {
    this.#state = 'released';
    releaseFolder(this.#folder);
  }
}
