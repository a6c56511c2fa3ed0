// The code of each open gate, read once and off the hot path: its counts and points for the card, its files for the pane.
import type { CodeSummary, Point } from '../../shared/diff/views';
import { keyOf } from '../../shared/names';
import { withEvidence, type Tracked } from '../../shared/supervision/memory';
import type { Agents } from '../agents';
import type { Basics } from '../basics';
import type { Patch } from './read-patch';

const POINTS_ON_CARD = 20;

interface Entry {
  hash: string;
  patch: Promise<Patch | null>;
  summary: CodeSummary | 'reading' | null;
}

function summaryOf({ files, points }: Patch): CodeSummary {
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0);
  // However many there are of one kind, the card hears of every kind.
  const isFirstOfKind = (point: Point): boolean => points.find(({ kind }) => kind === point.kind) === point;
  return {
    files: files.length,
    added: total('added'),
    removed: total('removed'),
    points: points.filter(
      (point, at) => at < POINTS_ON_CARD || (point.kind !== points[at - 1]?.kind && isFirstOfKind(point)),
    ),
    pointCount: points.length,
    secrets: points.flatMap(({ file, secret }) => (secret ? [`${file} (${secret})`] : [])).slice(0, 100),
  };
}

export class GateCode {
  readonly #basics: Basics;
  readonly #agents: Agents;
  /** The commands that check an agent's present stage. */
  readonly commandsOf: (agent: Tracked) => string[];
  readonly #entries = new Map<string, Entry>();

  constructor(basics: Basics, agents: Agents, commandsOf: (agent: Tracked) => string[]) {
    this.#basics = basics;
    this.#agents = agents;
    this.commandsOf = commandsOf;
  }

  /** Null if the agent is at no gate with code. A step follows once the reading is done. */
  summaryOf(agent: Tracked): Entry['summary'] {
    return this.#entryOf(agent)?.summary ?? null;
  }

  async patchOf(agent: Tracked): Promise<Patch | null> {
    return this.#entryOf(agent)?.patch ?? null;
  }

  /** Lets go of gates that have closed. */
  prune(): void {
    for (const [key, { hash }] of this.#entries)
      if (this.#agents.memory.get(key)?.gate?.hash !== hash) this.#entries.delete(key);
  }

  #entryOf(agent: Tracked): Entry | null {
    if (!agent.gate || !this.#agents.recordOf(agent)?.gate?.snapshot) return null;
    const [key, { hash }] = [keyOf(agent.row.agent_id), agent.gate];
    const known = this.#entries.get(key);
    if (known?.hash === hash) return known;
    const entry: Entry = { hash, patch: this.#read(agent, hash), summary: 'reading' };
    this.#entries.set(key, entry);
    const { problems, requestStep } = this.#basics;
    const settle = (patch: Patch | null): void => {
      entry.summary = patch && summaryOf(patch);
      if (this.#entries.get(key) !== entry) return;
      const now = this.#agents.memory.get(key);
      const points = entry.summary?.points.map(({ file, text }) => `${file}: ${text}`) ?? [];
      if (points.length && now?.gate?.hash === hash && !now.gate.decision)
        this.#agents.store.put(withEvidence(now, { points }));
      requestStep();
    };
    void problems.follow('code', entry.patch.then(settle));
    return entry;
  }

  async #read(agent: Tracked, hash: string): Promise<Patch | null> {
    const { readPatch } = await import('./read-patch');
    const { diff, hash: found } = this.#agents.contentOf(agent);
    if (diff !== null && found === hash) return readPatch(this.#basics.clock, diff, this.commandsOf(agent));
    // The files have changed under the gate, or cannot be read. They may be put back, so this is not remembered.
    const key = keyOf(agent.row.agent_id);
    if (found !== hash && this.#entries.get(key)?.hash === hash) this.#entries.delete(key);
    return null;
  }
}
