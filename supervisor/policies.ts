// What the settings ask for at an open gate. Neither of these can approve one.
import { keyOf } from '../shared/names';
import { timeoutMessage } from '../shared/record-steps';
import { isWaiting, parseRow } from '../shared/row';
import { isUndecided, settle, startJob, type AtGate } from '../shared/supervision/commands';
import { isChecking } from '../shared/supervision/memory';
import { timestamp } from '../shared/text';
import { isRowOf, updateRows } from '../state/rows';
import { Agents } from './agents';
import type { Basics } from './basics';

export class Policies {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #expiring = new Set<string>();

  constructor(basics: Basics, agents: Agents) {
    this.#basics = basics;
    this.#agents = agents;
  }

  apply(): void {
    const { gateLimitMinutes, reviewOnArrival } = this.#basics.settings();
    if (!gateLimitMinutes && !reviewOnArrival) return;
    const { memory, moment, reader, store } = this.#agents;
    for (const [key, agent] of memory) {
      if (!isUndecided(agent)) continue;
      const { gate } = agent;
      if (gateLimitMinutes && moment.now - gate.openedAt >= gateLimitMinutes * 60_000) this.#expire(agent);
      else if (
        reviewOnArrival &&
        !isChecking(gate) &&
        !gate.attended &&
        !gate.review &&
        !reader.outputs.facts(key)?.problem
      )
        store.put(startJob(agent, { kind: 'review', ask: '', file: null }, moment));
    }
  }

  #expire(agent: AtGate): void {
    const { id } = agent.gate;
    if (agent.kind === 'connected')
      return this.#agents.recordDecision(settle(agent, 'timeout', '', this.#basics.clock.now()));
    if (agent.mark || this.#expiring.has(id)) return;
    this.#expiring.add(id);
    void this.#basics.problems.follow('gate limit', this.#failRow(agent)).then(() => this.#expiring.delete(id));
  }

  #failRow({ row, gate }: AtGate): Promise<void> {
    return updateRows(this.#basics.folder, (rows) => {
      const now = this.#agents.memory.get(keyOf(row.agent_id))?.gate;
      const at = rows.findIndex((raw) => isRowOf(raw, row.agent_id));
      const found = parseRow(rows[at]).row;
      if (now?.id !== gate.id || now.decision || !found || !isWaiting(found) || found.stage !== row.stage) return null;
      const updated_at = timestamp(this.#basics.clock.now());
      return rows.with(at, {
        ...(rows[at] as object),
        status: 'error',
        awaiting: null,
        error_msg: timeoutMessage(gate.stage),
        updated_at,
      });
    });
  }
}
