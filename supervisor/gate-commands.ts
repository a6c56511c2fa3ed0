// The operator's commands on agents. Each reads the folder again, checks the click against it, and saves before it counts.
import type { GateRef } from '../shared/card';
import type { Handlers } from '../shared/ipc';
import { overtaking, stop } from '../shared/record-steps';
import { isFinished } from '../shared/row';
import { atGate, decide, isUndecided, resend, settle, startJob, type AtGate } from '../shared/supervision/commands';
import { mayDismiss } from '../shared/supervision/condition';
import { withAgent, withGate, type Tracked } from '../shared/supervision/memory';
import { changeRecord } from '../state/records';
import { Agents } from './agents';
import type { Basics } from './basics';
import { PermissionAnswers } from './permission-answers';

export function gateCommands({ folder }: Basics, agents: Agents, permissions: PermissionAnswers) {
  const save = (agent: Tracked): void => agents.store.commit(withAgent(agents.memory, agent));
  const openGate = (click: GateRef): AtGate => atGate(agents.current(click.agentId), click);
  return {
    answer: (click) => agents.recordDecision(decide(openGate(click), click.answer, click.note, agents.moment)),
    ask: (click) => save(startJob(openGate(click), click, agents.moment)),
    cancelJob: (click) => save(withGate(openGate(click), { job: null })),
    resend: ({ agentId, gateId }) => save(resend(agents.current(agentId), gateId, agents.moment.now)),
    answerRequest: (click) => permissions.answer(click),

    /** Stops a connected agent wherever it is. At a gate, that is the gate's decision. */
    async stop({ agentId, note }) {
      const agent = agents.current(agentId);
      if (agent?.kind !== 'connected' || isFinished(agent.row))
        throw new Error(`${agentId} is not a running connected agent, so it cannot be stopped.`);
      permissions.denyAll(agentId, 'You have been stopped.');
      if (isUndecided(agent)) agents.recordDecision(settle(agent, 'stop', note, agents.moment.now));
      else
        await changeRecord(folder, agentId, (record) =>
          record && !isFinished(record.row)
            ? stop(overtaking(record, agent.gate?.decision ?? null), note, agents.moment.now)
            : record,
        );
    },

    /** `gateId` is the gate that the card showed, so that one which opened since is not dismissed unseen. */
    async dismiss({ agentId, gateId }) {
      const agent = agents.current(agentId);
      if ((agent?.gate?.id ?? null) !== gateId) throw new Error(`${agentId} has changed; look again.`);
      if (agent && !agent.hidden && !mayDismiss(agents.situationOf(agent)))
        throw new Error(`${agentId} is still running. Stop it first.`);
      await agents.remove(agentId);
    },
  } satisfies Partial<Handlers>;
}
