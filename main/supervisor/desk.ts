// What the reading pane shows.
import type { Desk, Reading } from '../../shared/card';
import { diffRef, keyOf, stageRef } from '../../shared/names';
import { shownStage } from '../../shared/row';
import { parseStageOutput } from '../../shared/stage-output';
import type { Tracked } from '../../shared/supervision/memory';
import { messageOf } from '../../shared/text';
import type { GateContent } from '../../state/gate-content';
import { readOutput, resolveRef } from '../../state/outputs';
import { namesIn, stampOf } from '../../state/read';
import { maskSecrets } from '../../state/secrets';
import type { Supervisor } from './supervisor';

const DIFF_BUDGET_MS = 3000;

export const readingOf = ({ text, diff, problem }: GateContent): Reading =>
  problem ? { problem } : { output: parseStageOutput(text), diff };

function known({ ledger }: Supervisor, agentId: string): Tracked {
  const agent = ledger.memory.get(keyOf(agentId));
  if (!agent) throw new Error(`${agentId} is no longer here.`);
  return agent;
}

export function readStage({ folder }: Supervisor, agentId: string, stage: number): Reading {
  try {
    const diff = diffRef(agentId, stage);
    const { text } = readOutput(folder, stageRef(agentId, stage));
    return readingOf({
      text,
      diff: stampOf(resolveRef(folder, diff)) ? readOutput(folder, diff).text : null,
      problem: null,
    });
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function readDesk(supervisor: Supervisor, agentId: string): Desk {
  const key = keyOf(agentId);
  const agent = known(supervisor, agentId);
  const content = supervisor.contentOf(agent);
  if (agent.gate && agent.gate.hash !== content.hash) supervisor.fresh(agentId);
  const stage = shownStage(agent.row);
  const unwritten = !agent.gate && content.problem && agent.row.status !== 'complete';
  return {
    hash: agent.gate && content.hash,
    stage,
    reading: unwritten ? { problem: `Stage ${stage} has no output yet.` } : readingOf(content),
    check: supervisor.checkOf(agent),
    review: agent.gate?.review ?? null,
    findings: agent.gate?.findings ?? null,
    sentBack: agent.sentBack?.stage === stage ? agent.sentBack.notes : null,
    prompts: (supervisor.board.prompts().get(key) ?? []).map(({ id, tool, input }) => ({ id, tool, input })),
  };
}

/** The output as it stands against the version that was sent back, without their headers. */
export async function readRedoDiff(supervisor: Supervisor, agentId: string): Promise<string> {
  const agent = known(supervisor, agentId);
  const before = agent.sentBack && supervisor.ledger.history.content(agent.sentBack.hash);
  if (!before) throw new Error('The version that was sent back is no longer in history.');
  const body = ({ text }: GateContent): string => {
    const { work, summary, confidence } = parseStageOutput(maskSecrets(text));
    return `${[work, summary, confidence].join('\n\n')}\n`;
  };
  const [old, current] = [body(before), body(supervisor.contentOf(agent))];
  const { structuredPatch } = await import('diff');
  // The callback form works in slices, so a long diff never holds up a decision.
  return new Promise((resolve, reject) => {
    structuredPatch('', '', old, current, '', '', {
      timeout: DIFF_BUDGET_MS,
      callback(patch) {
        if (!patch)
          return reject(new Error('The two versions differ too much to compare. History has the earlier one.'));
        const hunks = patch.hunks.map(
          ({ oldStart, newStart, lines }) => `@@ -${oldStart} +${newStart} @@\n${lines.join('\n')}`,
        );
        resolve(hunks.join('\n'));
      },
    });
  });
}

export const listOutputs = ({ folder }: Supervisor): string[] =>
  namesIn(folder.outputs)
    .filter((name) => !name.startsWith('.'))
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));
