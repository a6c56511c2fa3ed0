// The last step: turns state into cards, and says which of them changed. Nothing reads a card back.
import type { Card, CardChanges, GateView } from '../shared/card';
import type { Grant } from '../shared/grants';
import { cardOf } from '../shared/supervision/card-of';
import type { WorkerFacts } from '../shared/supervision/condition';
import { runningJob, type Job, type Memory, type Tracked } from '../shared/supervision/memory';
import { shortenHome } from '../state/settings-file';
import { Agents } from './agents';

interface Drawn {
  inputs: unknown[];
  /** The inputs that the reading pane depends on. */
  paneInputs: unknown[];
  card: Card;
  json: string;
}

/** What the other parts know of an agent. */
export interface CardFacts {
  workerOf(agentId: string): WorkerFacts;
  isQueued(job: Job | null): boolean;
  grants: Grant[];
  codeOf(agent: Tracked): GateView['code'];
}

/** Shared by all supervisors, since one window shows the cards of several. */
let counter = 0;

const areSame = (a: unknown[] | undefined, b: unknown[]): boolean =>
  a !== undefined && b.every((each, at) => each === a[at]);

export class CardCache {
  readonly #agents: Agents;
  readonly #demo: boolean;
  readonly #drawn = new Map<string, Drawn>();
  #epoch = 0;

  constructor(agents: Agents, demo: boolean) {
    this.#agents = agents;
    this.#demo = demo;
  }

  get cards(): Card[] {
    return [...this.#drawn.values()].map(({ card }) => card);
  }

  /** Time has passed, so a card may differ though nothing else does. */
  age(): void {
    this.#epoch++;
  }

  draw(memory: Memory, facts: CardFacts): CardChanges {
    const changes: CardChanges = { cards: [], removed: [] };
    for (const [key, { card }] of this.#drawn) {
      const agent = memory.get(key);
      if (agent && !agent.hidden && agent.row.agent_id === card.id) continue;
      this.#drawn.delete(key);
      changes.removed.push(card.id);
    }
    for (const [key, agent] of memory) {
      const card = agent.hidden ? null : this.#redraw(key, agent, facts);
      if (card) changes.cards.push(card);
    }
    return changes;
  }

  /** Null if the card is as it was. */
  #redraw(key: string, agent: Tracked, { workerOf, isQueued, grants, codeOf }: CardFacts): Card | null {
    const { outputs, rows } = this.#agents.reader;
    const { agent_id: agentId } = agent.row;
    const worker = workerOf(agentId);
    const situation = this.#agents.situationOf(agent, worker.state);
    const { record, activity, requests, gone } = situation;
    const around = {
      assignment: this.#agents.assignmentOf(agentId),
      output: agent.gate && outputs.facts(key),
      code: codeOf(agent),
      rowWarning: rows?.warnings.get(key) ?? null,
      idShared: record !== null && (rows?.rows?.get(key)?.task ?? record.row.task) !== record.row.task,
      workerNote: worker.note,
      project: record?.project ? shortenHome(record.project) : null,
      jobQueued: isQueued(runningJob(agent.gate)),
    };
    const { gate, row } = agent;
    const paneInputs = [
      gate,
      row.stage,
      row.status,
      row.output_ref,
      requests.map(({ id }) => id).join(),
      record?.notes.map(({ id, heard }) => id + heard).join(),
      grants,
    ];
    const inputs = [
      agent,
      record,
      activity,
      requests,
      gone,
      worker.state,
      situation.need?.text,
      this.#epoch,
      grants,
      ...Object.values(around),
    ];
    const before = this.#drawn.get(key);
    if (areSame(before?.inputs, inputs)) return null;

    const order = before?.card.order ?? counter++;
    const revision = before && areSame(before.paneInputs, paneInputs) ? before.card.revision : counter++;
    const card = cardOf(situation, { ...around, order, revision, demo: this.#demo });
    const json = JSON.stringify(card);
    this.#drawn.set(key, { inputs, paneInputs, card, json });
    return json === before?.json ? null : card;
  }
}
