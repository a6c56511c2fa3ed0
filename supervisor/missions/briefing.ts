// Gathers the outputs that go into an agent's brief.
import type { Assignment } from '../../shared/mission/assignment';
import { brief } from '../../shared/mission/brief';
import { agentIn, dependenciesOf } from '../../shared/mission/implied';
import type { Launch } from '../../shared/mission/launched';
import { pastOf } from '../../shared/mission/resumption';
import type { MissionAgent } from '../../shared/mission/schema';
import { outputsOf } from '../../state/assignments';
import type { MissionHost } from './host';

const BRIEF_OUTPUT_CHARS = 120_000;

export function briefFor(host: MissionHost, launch: Launch, agent: MissionAgent, assignment: Assignment): string {
  const { folder } = host;
  const known = host.known(agent.id);
  const row = host.record(agent.id)?.row ?? (launch.adopted ? known?.row : undefined);
  const earlier = row ? outputsOf(folder, [{ agentId: agent.id, stage: row.stage }], BRIEF_OUTPUT_CHARS) : [];
  const room = earlier.reduce((left, { text }) => left - (text?.length ?? 0), BRIEF_OUTPUT_CHARS);
  // A connected agent's record has every note.
  if (row && known?.kind === 'file' && known.sentBack?.stage === row.stage) {
    earlier.push({ title: `Why stage ${row.stage} was sent back`, file: '', text: known.sentBack.notes });
  }
  const awaited = dependenciesOf(agent, assignment.inputs.stage || 1).map(({ agentId, stage }) => ({
    agentId,
    stage: stage ?? agentIn(launch.mission, agentId)?.stages.length ?? 0,
  }));
  const approved = outputsOf(folder, awaited, room);
  const prompt = brief(agent.id, assignment, approved, earlier, row !== undefined);
  return [prompt, ...pastOf(host.record(agent.id))].join('\n\n');
}
