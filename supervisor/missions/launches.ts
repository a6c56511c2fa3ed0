// The missions of one state folder, as they are on disk.
import fs from 'node:fs';
import { standing, type Approval } from '../../shared/mission/approvals';
import { agentIn } from '../../shared/mission/implied';
import { LAUNCH_FORMAT, type Launch, type Member } from '../../shared/mission/launched';
import type { Obstacle } from '../../shared/mission/obstacles';
import { keyOf } from '../../shared/names';
import { messageOf } from '../../shared/text';
import { approvalsDir, carryApprovalsOver, readApprovals } from '../../state/approvals';
import { StateFolder } from '../../state/folder';
import { FolderCache } from '../../state/folder-cache';
import { writePrivate } from '../../state/private-file';
import { stampOf } from '../../state/read';
import { removeFile } from '../../state/write';

export class Launches {
  readonly #folder: StateFolder;
  readonly #cache: FolderCache<Launch>;
  readonly #approvals = new Map<string, { stamp: string; approvals: Approval[] }>();

  constructor(folder: StateFolder) {
    this.#folder = folder;
    this.#cache = new FolderCache(folder.dir('missions'), LAUNCH_FORMAT).refreshAll();
  }

  get problems(): string[] {
    return [...this.#cache.problems.values()].map(messageOf);
  }

  get requested(): Launch[] {
    return [...this.#cache.values.values()].filter(({ state }) => state === 'requested');
  }

  get launched(): Launch[] {
    return [...this.#cache.values.values()]
      .filter(({ state }) => state !== 'requested' && state !== 'refused')
      .toSorted((a, b) => a.startedAt - b.startedAt);
  }

  refresh(): void {
    this.#cache.refreshAll();
  }

  get(id: string): Launch {
    const launch = this.#cache.values.get(id);
    if (!launch) throw new Error('That mission has been archived.');
    return launch;
  }

  inProgress(id: string): Launch {
    const launch = this.get(id);
    if (launch.state === 'archiving') throw new Error('This mission is partly archived. Press Archive to finish.');
    return launch;
  }

  holding(agentId: string): Launch | undefined {
    return this.launched.find(({ mission }) => agentIn(mission, agentId));
  }

  member(id: string, agentId: string): Member {
    const member = this.get(id).members.find((each) => keyOf(each.agentId) === keyOf(agentId));
    if (!member) throw new Error(`${agentId} is not in this mission.`);
    return member;
  }

  /** Read afresh, for anything that acts on them. Throws if one cannot be read. */
  approvals(id: string): Approval[] {
    for (const { agentId } of this.get(id).members) carryApprovalsOver(this.#folder, agentId);
    return readApprovals(this.#folder, id);
  }

  /** For showing and scheduling, which come often. */
  knownApprovals(id: string): Approval[] {
    const stamp = stampOf(approvalsDir(this.#folder, id));
    let known = this.#approvals.get(id);
    if (known?.stamp !== stamp) {
      // A file that cannot be read is reported when the approvals are next used.
      this.#approvals.set(id, (known = { stamp, approvals: known?.approvals ?? [] }));
      known.approvals = this.approvals(id);
    }
    return known.approvals;
  }

  /** Less those whose work has since been reworked. */
  obstacles(id: string): Obstacle[] {
    const { obstacles } = this.get(id);
    const current = new Set(obstacles.length ? standing(this.knownApprovals(id)).map((each) => each.id) : []);
    return obstacles.filter(({ approvals }) => approvals.some((each) => current.has(each)));
  }

  save(launch: Launch): void {
    writePrivate(this.#folder.mission(launch.id), LAUNCH_FORMAT, launch);
    this.#cache.refresh(launch.id);
  }

  change(id: string, change: Partial<Launch>): void {
    this.save({ ...this.get(id), ...change });
  }

  changeMember(id: string, agentId: string, change: Partial<Member>): void {
    const target = this.member(id, agentId);
    this.change(id, { members: this.get(id).members.map((each) => (each === target ? { ...each, ...change } : each)) });
  }

  /** The mission goes before its approvals do, so that it is never seen without them. */
  remove(id: string): void {
    removeFile(this.#folder.mission(id));
    this.#cache.refresh(id);
    this.#approvals.delete(id);
    fs.rmSync(this.#folder.missionDir(id), { recursive: true, force: true });
  }
}
