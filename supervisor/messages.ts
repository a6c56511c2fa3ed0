// The operator's messages to an agent. They wait in its record until its session takes them.
import type { WorkerState } from '../shared/card';
import type { Handlers } from '../shared/ipc';
import { MESSAGE_CHARS, withNote, type Note } from '../shared/notes';
import type { AgentRecord } from '../shared/records';
import { whyNoMessages } from '../shared/supervision/condition';
import { changeRecord } from '../state/records';
import { newId, writeAtomic } from '../state/write';
import type { Agents } from './agents';
import type { Basics } from './basics';

/** `prepare` changes the record in the same write, or throws to refuse. */
export async function addMessage(
  { folder, clock }: Pick<Basics, 'folder' | 'clock'>,
  agents: Pick<Agents, 'current'>,
  agentId: string,
  kind: Note['kind'],
  text: string,
  prepare = (record: AgentRecord): AgentRecord => record,
): Promise<void> {
  if (text.length > MESSAGE_CHARS) {
    const [given, most] = [text.length, MESSAGE_CHARS].map((count) => count.toLocaleString('en'));
    throw new Error(`That is ${given} characters, and a message holds ${most}. Put the rest in a file, and name it.`);
  }
  const id = newId();
  await changeRecord(folder, agentId, (record) => {
    // History tells a new message by its time, and the clock could go back.
    const at = Math.max(clock.now(), (record?.notes.at(-1)?.at ?? 0) + 1);
    return record && withNote(prepare(record), { id, kind, stage: record.row.stage, text, at, heard: false });
  });
  // An agent that waits watches its inbox, and not its record.
  writeAtomic(folder.bell(agentId), id, { flush: false });
  agents.current(agentId);
}

export const messageCommands = (basics: Basics, agents: Agents, workerOf: (agentId: string) => WorkerState) =>
  ({
    async sendMessage({ agentId, text }) {
      const agent = agents.current(agentId);
      if (!agent || agent.hidden) throw new Error(`${agentId} is no longer here.`);
      if (!text) throw new Error('Write a message first.');
      // It may have ended since the last check-up.
      agents.touch(null);
      const situation = agents.situationOf(agent, workerOf(agentId));
      await addMessage(basics, agents, agentId, 'message', text, (record) => {
        const why = whyNoMessages({ ...situation, record });
        if (why) throw new Error(`Not sent: ${why}`);
        return record;
      });
    },

    async takeBackMessage({ agentId, noteId }) {
      agents.current(agentId);
      await changeRecord(basics.folder, agentId, (record) => {
        const note = record?.notes.find(({ id }) => id === noteId);
        if (!record || note?.heard !== false) throw new Error(`${agentId} has received it already.`);
        return { ...record, notes: record.notes.filter((each) => each !== note) };
      });
      agents.current(agentId);
    },
  }) satisfies Partial<Handlers>;
