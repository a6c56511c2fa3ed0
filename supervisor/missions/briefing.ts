// Gathers the outputs that go into an agent's brief.
import type { Assignment } from '../../shared/mission/assignment';
import { brief, type HandedOver } from '../../shared/mission/brief';
import { agentIn, dependenciesOf } from '../../shared/mission/implied';
import type { Launch } from '../../shared/mission/launched';
import { pastOf } from '../../shared/mission/resumption';
import type { MissionAgent } from '../../shared/mission/schema';
import { stageRef } from '../../shared/names';
import { readOutput, resolveRef } from '../../state/outputs';
import { stampOf } from '../../state/read';
import type { MissionHost } from './host';

const BRIEF_OUTPUT_CHARS = 120_000;

export function briefFor(host: MissionHost, launch: Launch, agent: MissionAgent, assignment: Assignment): string {
  const { folder } = host;
  let room = BRIEF_OUTPUT_CHARS;
  /** The latest stages get the room first. */
  function outputsOf(agentId: string, upTo: number): HandedOver[] {
    const found: HandedOver[] = [];
    for (let stage = upTo; stage >= 1; stage--) {
      const ref = stageRef(agentId, stage);
      const file = resolveRef(folder, ref);
      if (!stampOf(file)) continue;
      const { text } = readOutput(folder, ref);
      const fits = text.length <= room;
      if (fits) room -= text.length;
      found.unshift({ title: `${agentId}, stage ${stage}`, file, text: fits ? text : null });
    }
    return found;
  }
  const known = host.known(agent.id);
  const row = host.record(agent.id)?.row ?? (launch.adopted ? known?.row : undefined);
  const earlier = row ? outputsOf(agent.id, row.stage) : [];
  // A connected agent's record has every note.
  if (row && known?.kind === 'file' && known.sentBack?.stage === row.stage) {
    earlier.push({ title: `Why stage ${row.stage} was sent back`, file: '', text: known.sentBack.notes });
  }
  const approved = dependenciesOf(agent, assignment.inputs.stage || 1).flatMap(({ agentId, stage }) =>
    outputsOf(agentId, stage ?? agentIn(launch.mission, agentId)?.stages.length ?? 0),
  );
  const prompt = brief(agent.id, assignment, approved, earlier, row !== undefined);
  return [prompt, ...pastOf(host.record(agent.id))].join('\n\n');
}
