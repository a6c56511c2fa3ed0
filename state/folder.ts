import fs from 'node:fs';
import path from 'node:path';
import { keyOf } from '../shared/names';
import { codeOf } from './read';
import { makeDir, newId, writeAtomic, writeFailure } from './write';

/** Where everything lives in a state folder. docs/file-formats.md describes each file. */
export class StateFolder {
  readonly root: string;
  readonly agents: string;
  readonly queue: string;
  readonly outputs: string;
  readonly archive: string;
  readonly internal: string;

  constructor(root: string) {
    this.root = path.resolve(root);
    this.agents = path.join(this.root, 'agents.json');
    this.queue = path.join(this.root, 'approval_queue.json');
    this.outputs = path.join(this.root, 'outputs');
    this.archive = path.join(this.root, 'archive');
    this.internal = path.join(this.root, 'private');
  }

  dir(name: (typeof PRIVATE_DIRS)[number]): string {
    return path.join(this.internal, name);
  }

  /** An agent's own file in one of the private folders. */
  fileOf(name: 'agents' | 'activity' | 'plans' | 'dismissed', agentId: string): string {
    return path.join(this.dir(name), `${keyOf(agentId)}.json`);
  }

  /** One folder for each agent, so that a decision wakes one process and not all of them. */
  inbox(agentId: string): string {
    return path.join(this.dir('decisions'), keyOf(agentId));
  }

  /** The answer to a gate or a permission prompt. */
  decision(agentId: string, id: string): string {
    return path.join(this.inbox(agentId), `${id}.json`);
  }

  advice(agentId: string): string {
    return path.join(this.inbox(agentId), 'advice.json');
  }

  /** Touched when a message is added to the agent's record. */
  bell(agentId: string): string {
    return path.join(this.inbox(agentId), 'bell');
  }

  hold(agentId: string, reason: string): string {
    return path.join(this.inbox(agentId), `hold-${reason}`);
  }

  /** Names the process that would wake an idle session. */
  listener(session: string): string {
    return path.join(this.dir('sessions'), `${session.replace(/[^\w-]/g, '')}.listener`);
  }

  request(id: string): string {
    return path.join(this.dir('prompts'), `${id}.json`);
  }

  mission(id: string): string {
    return path.join(this.dir('missions'), `${id}.json`);
  }

  /** A launched mission's activity logs and approvals. */
  missionDir(id: string): string {
    return path.join(this.dir('missions'), id);
  }

  get attachments(): string {
    return path.join(this.internal, 'attachments');
  }

  get memory(): string {
    return path.join(this.internal, 'supervisor.json');
  }

  get presence(): string {
    return path.join(this.internal, 'app.json');
  }

  /**
   * Creates whatever is missing, and refuses a link that would lead our writes elsewhere.
   * An empty agents.json reads as a reset, so a caller that remembers agents leaves it missing.
   */
  ensure({ seedAgents = true } = {}): void {
    let current = this.root;
    try {
      makeDir(this.root);
      for (current of [this.outputs, this.internal, ...PRIVATE_DIRS.map((name) => this.dir(name))]) ownDir(current);
      for (current of seedAgents ? [this.agents, this.queue] : [this.queue]) this.#seed(current);
    } catch (error) {
      throw writeFailure(current, error);
    }
  }

  /** Saves bytes that are about to be replaced, and says where. */
  keepAside(file: string, content: string | Uint8Array): string {
    const copy = path.join(this.dir('damaged'), `${newId()}-${path.basename(file)}`);
    writeAtomic(copy, content);
    return copy;
  }

  #seed(file: string): void {
    if (fs.lstatSync(file, { throwIfNoEntry: false })) return;
    try {
      fs.writeFileSync(file, '[]\n', { flag: 'wx', mode: 0o600 });
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

const PRIVATE_DIRS = [
  'agents',
  'activity',
  'plans',
  'prompts',
  'sessions',
  'decisions',
  'dismissed',
  'missions',
  'history',
  'code',
  'locks',
  'damaged',
] as const;

/** Makes a folder of ours, which must not be a link. */
export function ownDir(dir: string): void {
  const stats = fs.lstatSync(dir, { throwIfNoEntry: false });
  if (!stats) makeDir(dir);
  else if (!stats.isDirectory()) throw new Error(`${path.basename(dir)} is a link or a file, and must be a folder`);
}
