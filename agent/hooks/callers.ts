// Which caller in a session is which supervised agent.
import type { SessionEvent } from '../../adapters/session';
import { isNewerFormat } from '../../shared/format';
import { isSafeId, keyOf } from '../../shared/names';
import { RECORD_FORMAT, type AgentRecord, type Owner, type ProcessRef } from '../../shared/records';
import { isFinished } from '../../shared/row';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { FolderCache } from '../../state/folder-cache';
import { isAlive, processRef } from '../../state/processes';
import { changeRecord } from '../../state/records';
import { isWorker } from '../operations/claims';
import { isLive, taken } from '../operations/context';
import { agentNamed } from './our-calls';

/** Who makes a call through this server. Without an event, the hooks did not see it. */
export const serverAsOwner = (event: SessionEvent | undefined, session: string | null): Owner => ({
  process: processRef(),
  lasting: true,
  session: event?.session ?? session,
  host: event ? processRef(process.ppid) : null,
  caller: event?.caller ?? null,
  ended: false,
  cwd: event?.cwd ?? process.cwd(),
});

const precedence = ({ gate, timedOut, row }: AgentRecord): number => (gate || timedOut ? 0 : isFinished(row) ? 2 : 1);

export class Callers {
  readonly #folder: StateFolder;
  readonly #records: FolderCache<AgentRecord>;
  /** The ids that each caller has spoken for. A caller with none costs no disk access. */
  readonly #named = new Map<string, Set<string>>();
  /** A stopped caller stays stopped, even after someone else starts its id afresh. */
  readonly #stopped = new Map<string, AgentRecord>();

  /** Callers that have called `start` with no id, so that only their records can tell it. */
  readonly #newcomers = new Set<string>();
  /** The sessions and work whose conversation this server has put on record. */
  readonly #conversing = new Set<string>();
  readonly #server: ProcessRef | null;

  readonly #wakes: boolean;

  constructor(folder: StateFolder, server: ProcessRef | null, wakes: boolean) {
    this.#wakes = wakes;
    this.#server = server;
    this.#folder = folder;
    this.#records = new FolderCache(folder.dir('agents'), RECORD_FORMAT).refreshAll();
    for (const { owner, row } of this.#records.values.values())
      if (owner?.caller) this.note(owner.caller, row.agent_id);
  }

  hasAgentIn({ mainCaller }: SessionEvent): boolean {
    return [...this.#newcomers, ...this.#named.keys()].some((caller) => caller.startsWith(mainCaller));
  }

  expectNewcomer(caller: string): void {
    this.#newcomers.add(caller);
  }

  note(caller: string, agentId: string): void {
    if (isSafeId(agentId)) this.#named.set(caller, (this.#named.get(caller) ?? new Set<string>()).add(keyOf(agentId)));
  }

  /** The unfinished agents that a caller is. One that is held comes first, and one that has failed last. */
  async agentsOf(caller: string, { session }: SessionEvent): Promise<AgentRecord[]> {
    if (this.#newcomers.delete(caller)) {
      this.#records.refreshAll();
      for (const { row } of this.#ofSession(session)) this.note(caller, row.agent_id);
    }
    const agents: AgentRecord[] = [];
    for (const key of this.#named.get(caller) ?? []) {
      this.#records.refresh(key);
      let record = this.#records.values.get(key) ?? null;
      // The CLI knows its session but not its sub-agent, so the first hook to see it fills that in.
      const unclaimed = record?.owner?.caller === null && record.owner.session === session;
      if (unclaimed || (record?.owner?.caller === caller && this.#hasLostTouch(record.owner)))
        record = await this.#update(key, caller, { ended: false });
      // Continue and Copy prompt lift a Stop.
      if (record && !record.stopped && this.#stopped.get(caller)?.workId === record.workId)
        this.#stopped.delete(caller);
      if (record?.owner?.caller !== caller) continue;
      if (record.stopped) this.#stopped.set(caller, record);
      if (record.row.status !== 'complete' && !record.dismissed) agents.push(record);
    }
    const stopped = this.#stopped.get(caller);
    return stopped ? [stopped] : agents.toSorted((a, b) => precedence(a) - precedence(b));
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

  /** Keeps the records of a caller's agents true to whether it is moving. */
  async follow(
    { kind, session, caller, mainCaller, halt: cause, text }: SessionEvent,
    agents: AgentRecord[],
  ): Promise<void> {
    const halt = cause && { cause, text, at: Date.now() };
    const ended = kind === 'turn-ended' && caller !== mainCaller;
    for (const record of agents) {
      const { agent_id: agentId } = record.row;
      if (ended || (!isFinished(record.row) && (halt || record.halt)))
        await this.#update(agentId, caller, { ended, halt });
      const awaitsHelpers = kind === 'turn-ended' && !halt;
      const known =
        this.#conversing.has(session + record.workId) && record.conversation?.awaitsHelpers === awaitsHelpers;
      if (caller !== mainCaller || known) continue;
      this.#conversing.add(session + record.workId);
      const toldOfMove = readAssignment(this.#folder, agentId)?.worktree?.reopened ?? null;
      await this.#update(agentId, caller, {
        ended,
        conversation: { session, wakes: this.#wakes, awaitsHelpers, toldOfMove },
      });
    }
  }

  /** A sub-agent that is killed sends no event of its own. */
  async noteHelpersEnded({ session, mainCaller }: SessionEvent): Promise<void> {
    for (const [caller, keys] of this.#named)
      if (caller.startsWith(mainCaller)) for (const key of keys) this.#records.refresh(key);
    for (const { row, owner } of this.#ofSession(session)) {
      if (owner?.caller && owner.caller !== mainCaller && !owner.ended)
        await this.#update(row.agent_id, owner.caller, { ended: true });
    }
  }

  async endSession({ session }: SessionEvent): Promise<void> {
    this.#records.refreshAll();
    const halt = { cause: 'cleared', text: '', at: Date.now() } as const;
    for (const { row, owner } of this.#ofSession(session))
      if (owner?.caller && !owner.ended)
        await this.#update(row.agent_id, owner.caller, { ended: true, halt, conversation: null });
    // Finished work can no longer be reopened in this terminal, but a worker can take up its conversation.
    for (const { row, owner, conversation } of this.#records.values.values())
      if (row.status === 'complete' && conversation?.wakes && owner?.session === session && owner.caller)
        await this.#update(row.agent_id, owner.caller, { ended: true });
  }

  /** Sub-agents outlive a restart of this server, but not one of their session, which also waits for a prompt then. */
  async rejoin(session: string, mainCaller: string): Promise<void> {
    for (const { row, owner, halt } of this.#ofSession(session)) {
      if (!owner?.caller || owner.ended || !this.#hasLostTouch(owner)) continue;
      const idle = halt ?? { cause: 'interrupted', text: 'Its session was resumed.', at: Date.now() };
      if (owner.host?.pid === process.ppid) await this.#update(row.agent_id, owner.caller, { ended: false });
      else if (owner.caller === mainCaller && !isWorker())
        await this.#update(row.agent_id, mainCaller, { ended: false, halt: idle });
    }
  }

  #ofSession(session: string): AgentRecord[] {
    return [...this.#records.values.values()].filter(
      ({ owner, row, dismissed }) => owner?.session === session && row.status !== 'complete' && !dismissed,
    );
  }

  /** Its record names a process that no longer speaks for it. */
  #hasLostTouch({ ended, process: ref }: Owner): boolean {
    return ended || (this.#server !== null && ref.pid !== this.#server.pid && !isAlive(ref));
  }

  #update(
    agentId: string,
    caller: string,
    { ended, ...change }: { ended: boolean } & Partial<Pick<AgentRecord, 'halt' | 'conversation'>>,
  ) {
    const ours = this.#server && { process: this.#server, host: processRef(process.ppid), lasting: true };
    return changeRecord(this.#folder, agentId, (stored) =>
      stored?.owner && (stored.owner.caller ?? caller) === caller
        ? { ...stored, ...change, owner: { ...stored.owner, ...ours, caller, ended } }
        : stored,
    );
  }
}
