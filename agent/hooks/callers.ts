// Which caller in a session is which supervised agent.
import type { SessionEvent } from '../../adapters/session';
import { isNewerFormat } from '../../shared/format';
import { isSafeId, keyOf } from '../../shared/names';
import { RECORD_FORMAT, type AgentRecord, type ProcessRef } from '../../shared/records';
import { isFinished } from '../../shared/row';
import type { StateFolder } from '../../state/folder';
import { FolderCache } from '../../state/folder-cache';
import { changeRecord } from '../../state/records';
import { isLive, taken } from '../operations/context';
import { agentNamed } from './our-calls';

export class Callers {
  readonly #folder: StateFolder;
  readonly #records: FolderCache<AgentRecord>;
  /** The ids that each caller has spoken for. A caller with none costs no disk access. */
  readonly #named = new Map<string, Set<string>>();
  /** A stopped caller stays stopped, even after someone else starts its id afresh. */
  readonly #stopped = new Map<string, AgentRecord>();

  readonly #host: ProcessRef | null;

  constructor(folder: StateFolder, host: ProcessRef | null) {
    this.#host = host;
    this.#folder = folder;
    this.#records = new FolderCache(folder.dir('agents'), RECORD_FORMAT).refreshAll();
    for (const { owner, row } of this.#records.values.values())
      if (owner?.caller) this.note(owner.caller, row.agent_id);
  }

  get isEmpty(): boolean {
    return this.#named.size === 0;
  }

  note(caller: string, agentId: string): void {
    if (isSafeId(agentId)) this.#named.set(caller, (this.#named.get(caller) ?? new Set<string>()).add(keyOf(agentId)));
  }

  /** The unfinished agents that a caller is. An agent at a gate comes first. */
  async agentsOf(caller: string, { session }: SessionEvent): Promise<AgentRecord[]> {
    const agents: AgentRecord[] = [];
    for (const key of this.#named.get(caller) ?? []) {
      this.#records.refresh(key);
      let record = this.#records.values.get(key) ?? null;
      // The CLI knows its session but not its sub-agent, so the first hook to see it fills that in.
      const unclaimed = record?.owner?.caller === null && record.owner.session === session;
      if (unclaimed || (record?.owner?.caller === caller && record.owner.ended))
        record = await this.#setOwner(key, caller, false);
      // Continue and Copy prompt lift a Stop.
      if (record && !record.stopped && this.#stopped.get(caller)?.workId === record.workId)
        this.#stopped.delete(caller);
      if (record?.owner?.caller !== caller) continue;
      if (record.stopped) this.#stopped.set(caller, record);
      if (record.row.status !== 'complete' && !record.dismissed) agents[record.gate ? 'unshift' : 'push'](record);
    }
    const stopped = this.#stopped.get(caller);
    return stopped ? [stopped] : agents;
  }

  /** Why this server can no longer tell whether a caller's agent is held or stopped. */
  outdated(caller: string): string | null {
    const problems = [...(this.#named.get(caller) ?? [])].map((key) => this.#records.problems.get(key));
    return problems.find(isNewerFormat)?.message ?? null;
  }

  /** The CLI cannot tell sub-agents apart, so one that speaks for its sibling is refused here. */
  impostor(event: SessionEvent): string | null {
    const agentId = event.call.own ? null : agentNamed(event.call);
    const { owner = null, row } = (agentId && this.#records.values.get(keyOf(agentId))) || {};
    const sibling =
      isLive(owner) && owner.session === event.session && owner.caller !== null && owner.caller !== event.caller;
    return sibling && row && !isFinished(row) ? taken(row.agent_id, owner.process.pid).message : null;
  }

  async markEnded({ row }: AgentRecord, caller: string): Promise<void> {
    await this.#setOwner(row.agent_id, caller, true);
  }

  #setOwner(agentId: string, caller: string, ended: boolean): Promise<AgentRecord | null> {
    return changeRecord(this.#folder, agentId, (stored) =>
      stored?.owner && (stored.owner.caller ?? caller) === caller
        ? {
            ...stored,
            owner: { ...stored.owner, ...(this.#host && { process: this.#host, lasting: true }), caller, ended },
          }
        : stored,
    );
  }
}
