// The missions of one state folder, as they are on disk.
import fs from 'node:fs';
import path from 'node:path';
import { RUN_FORMAT, type Run, type Seat } from '../../shared/mission/run';
import { keyOf } from '../../shared/names';
import { messageOf } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { FolderCache } from '../../state/folder-cache';
import { writePrivate } from '../../state/private-file';

export class Runs {
  readonly #folder: StateFolder;
  readonly #cache: FolderCache<Run>;

  constructor(folder: StateFolder) {
    this.#folder = folder;
    this.#cache = new FolderCache(folder.dir('missions'), RUN_FORMAT);
  }

  get problems(): string[] {
    return [...this.#cache.problems.values()].map(messageOf);
  }

  get requested(): Run[] {
    return [...this.#cache.values.values()].filter(({ state }) => state === 'requested');
  }

  get launched(): Run[] {
    return [...this.#cache.values.values()]
      .filter(({ state }) => state === 'running' || state === 'paused')
      .toSorted((a, b) => a.startedAt - b.startedAt);
  }

  refresh(): void {
    this.#cache.refreshAll();
  }

  get(id: string): Run {
    const run = this.#cache.values.get(id);
    if (!run) throw new Error('That mission has been archived.');
    return run;
  }

  holding(agentId: string): Run | undefined {
    return this.launched.find(({ seats }) => seats.some((seat) => keyOf(seat.agentId) === keyOf(agentId)));
  }

  seat(id: string, agentId: string): Seat {
    const seat = this.get(id).seats.find((each) => keyOf(each.agentId) === keyOf(agentId));
    if (!seat) throw new Error(`${agentId} is not in this mission.`);
    return seat;
  }

  save(run: Run): void {
    writePrivate(this.#folder.mission(run.id), RUN_FORMAT, run);
    this.#cache.refresh(run.id);
  }

  change(id: string, change: Partial<Run>): void {
    this.save({ ...this.get(id), ...change });
  }

  changeSeat(id: string, agentId: string, change: Partial<Seat>): void {
    const target = this.seat(id, agentId);
    this.change(id, { seats: this.get(id).seats.map((seat) => (seat === target ? { ...seat, ...change } : seat)) });
  }

  remove(id: string): void {
    fs.rmSync(path.join(this.#folder.dir('missions'), id), { recursive: true, force: true });
    fs.rmSync(this.#folder.mission(id), { force: true });
    this.#cache.refresh(id);
  }
}
