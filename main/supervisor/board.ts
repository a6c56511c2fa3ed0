// Turns memory into cards, and says which of them changed.
import type { Card } from '../../shared/card';
import { keyOf } from '../../shared/names';
import { isGone, type ProcessRef, type Prompt } from '../../shared/records';
import { cardOf } from '../../shared/supervision/cards';
import { runningJob, type Job, type Memory } from '../../shared/supervision/memory';
import { isAlive } from '../../state/processes';
import type { Observer } from './observer';

export interface CardChanges {
  cards: Card[];
  removed: string[];
}

const NO_PROMPTS: Prompt[] = [];
let nextOrder = 0;

export class Board {
  /** The keys of agents whose mission has yet to give them a worker. */
  benched: ReadonlySet<string> = new Set();
  readonly #observer: Observer;
  readonly #demo: boolean;
  readonly #drawn = new Map<string, { inputs: unknown[]; card: Card; json: string }>();
  #alive = new Map<string, boolean>();
  #epoch = 0;

  constructor(observer: Observer, demo: boolean) {
    this.#observer = observer;
    this.#demo = demo;
  }

  get cards(): Card[] {
    return [...this.#drawn.values()].map(({ card }) => card);
  }

  card(agentId: string): Card | undefined {
    return this.#drawn.get(keyOf(agentId))?.card;
  }

  /** Time has passed: processes may have ended, and agents may have gone quiet. */
  age(): void {
    this.#alive = new Map();
    this.#epoch++;
  }

  /** Prompts of live processes by agent key, oldest first. */
  prompts(): Map<string, Prompt[]> {
    const byAgent = new Map<string, Prompt[]>();
    for (const prompt of [...this.#observer.prompts.values.values()].toSorted((a, b) => a.at - b.at)) {
      const key = keyOf(prompt.agentId);
      if (this.isAlive(prompt.process)) byAgent.set(key, [...(byAgent.get(key) ?? []), prompt]);
    }
    return byAgent;
  }

  draw(memory: Memory, quietMs: number, isQueued: (job: Job | null) => boolean): CardChanges {
    const { records, activity: activities, assignments, outputs, reading } = this.#observer;
    const changes: CardChanges = { cards: [], removed: [] };
    const prompts = this.prompts();
    const now = Date.now();
    for (const [key, { card }] of this.#drawn) {
      const agent = memory.get(key);
      if (agent && !agent.hidden && agent.row.agent_id === card.id) continue;
      this.#drawn.delete(key);
      changes.removed.push(card.id);
    }
    for (const [key, agent] of memory) {
      if (agent.hidden) continue;
      const record = (agent.run && records.values.get(key)) || null;
      const activity = activities.values.get(key);
      const facts = {
        record,
        activity: activity && activity.run === agent.run ? activity : null,
        assignment: assignments.values.get(key) ?? null,
        prompts: prompts.get(key) ?? NO_PROMPTS,
        output: agent.gate && outputs.facts(key),
        rowWarning: reading?.warnings.get(key) ?? null,
        idShared: record !== null && (reading?.rows?.get(key)?.task ?? record.row.task) !== record.row.task,
        benched: this.benched.has(key),
        jobQueued: isQueued(runningJob(agent.gate)),
      };
      const inputs = [agent, this.#epoch, ...Object.values(facts)];
      const before = this.#drawn.get(key);
      if (before?.inputs.every((input, at) => input === inputs[at])) continue;
      const order = before?.card.order ?? nextOrder++;
      const gone = record !== null && isGone(record, (ref) => this.isAlive(ref));
      const card = cardOf(agent, { ...facts, order, gone, demo: this.#demo, quietMs, now });
      const json = JSON.stringify(card);
      if (json !== before?.json) changes.cards.push(card);
      this.#drawn.set(key, { inputs, card, json });
    }
    return changes;
  }

  isAlive(ref: ProcessRef): boolean {
    const name = `${ref.pid}:${ref.born}`;
    const alive = this.#alive.get(name) ?? isAlive(ref);
    this.#alive.set(name, alive);
    return alive;
  }
}
