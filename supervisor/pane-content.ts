// What the reading pane shows.
import { NO_FILES } from '../shared/attachments';
import type { PaneContent, StageContent } from '../shared/card';
import { suggestedRules } from '../shared/grants';
import type { Handlers } from '../shared/ipc';
import { diffRef, keyOf, stageRef } from '../shared/names';
import { isMessage } from '../shared/notes';
import { shownStage } from '../shared/row';
import { parseStageOutput } from '../shared/stage-output';
import type { Tracked } from '../shared/supervision/memory';
import { messageOf } from '../shared/text';
import { filesRef } from '../state/attachments/store';
import { StateFolder } from '../state/folder';
import { type GateContent, readWork } from '../state/gate-content';
import { readSteps } from '../state/journal';
import { readOutput, resolveRef } from '../state/outputs';
import { namesIn, stampOf } from '../state/read';
import { maskedThroughout, maskSecrets } from '../state/secrets';
import { Agents } from './agents';
import type { Basics } from './basics';
import { Grants } from './grants';

const DIFF_BUDGET_MS = 3000;
const ACTIVITY_BYTES = 96 * 1024;
const STEPS_SHOWN = 150;

export function stageContentOf({ text, diff, problem, files = NO_FILES }: GateContent): StageContent {
  if (problem) return { problem };
  const output = parseStageOutput(text);
  return { output, aroundWork: output.work ? text.split(output.work) : [text], files, hasCode: diff !== null };
}

function known({ memory }: Agents, agentId: string): Tracked {
  const agent = memory.get(keyOf(agentId));
  if (!agent) throw new Error(`${agentId} is no longer here.`);
  return agent;
}

function readStage(folder: StateFolder, agentId: string, stage: number, connected: boolean): StageContent {
  try {
    const diff = diffRef(agentId, stage);
    const { text, files } = readWork(folder, stageRef(agentId, stage), connected ? filesRef(agentId, stage) : null);
    return stageContentOf({
      text,
      files,
      diff: stampOf(resolveRef(folder, diff)) ? readOutput(folder, diff).text : null,
      problem: null,
    });
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** The viewer gets its diff elsewhere, under the same hash, so here it is enough that there is one. */
function shownContent(agents: Agents, agent: Tracked): GateContent & { hash: string } {
  const { gate, row } = agent;
  const work = gate && agents.reader.outputs.workBesideDiff(row, agents.recordOf(agent), gate.hash);
  return work ? { ...work, diff: '', problem: null, hash: gate.hash } : agents.contentOf(agent);
}

function readPane(agents: Agents, grants: Grants, agentId: string): PaneContent {
  const agent = known(agents, agentId);
  const content = shownContent(agents, agent);
  if (agent.gate && agent.gate.hash !== content.hash) agents.current(agentId);
  const stage = shownStage(agent.row);
  const unwritten = !agent.gate && content.problem && agent.row.status !== 'complete';
  return {
    hash: agent.gate && content.hash,
    stage,
    work: unwritten ? { problem: `Stage ${stage} has no output yet.` } : stageContentOf(content),
    check: agents.checkOf(agent),
    review: agent.gate?.review ?? null,
    findings: agent.gate?.findings ?? [],
    evidence: agent.kind === 'connected' ? (agent.gate?.evidence ?? null) : null,
    sentBack: agent.sentBack?.stage === stage ? agent.sentBack.notes : null,
    requests: agents
      .requestsOf(agentId)
      .map((request) => ({ id: request.id, call: request.call, rules: suggestedRules(grants.asked(request)) })),
    messages: agents.recordOf(agent)?.notes.filter(isMessage) ?? [],
    grants: grants.of(agentId),
  };
}

/** The output as it stands against the version that was sent back, without their headers. */
async function readRedoDiff(agents: Agents, agentId: string): Promise<string> {
  const agent = known(agents, agentId);
  const before = agent.sentBack && agents.store.history.content(agent.sentBack.hash);
  if (!before) throw new Error('The version that was sent back is no longer in history.');
  const body = ({ text }: GateContent): string => {
    const { work, summary, confidence } = parseStageOutput(maskSecrets(text));
    return `${[work, summary, confidence].join('\n\n')}\n`;
  };
  const [old, current] = [body(before), body(agents.contentOf(agent))];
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

export const paneCommands = ({ folder }: Basics, agents: Agents, grants: Grants) =>
  ({
    readPane: ({ agentId }) => readPane(agents, grants, agentId),
    readActivity({ agentId }) {
      const record = agents.recordOf(known(agents, agentId));
      return record ? maskedThroughout(readSteps(folder, record, ACTIVITY_BYTES).slice(-STEPS_SHOWN)) : [];
    },
    readStage: ({ agentId, stage }) => readStage(folder, agentId, stage, known(agents, agentId).kind === 'connected'),
    readRedoDiff: ({ agentId }) => readRedoDiff(agents, agentId),
    listOutputs: (_request) =>
      namesIn(folder.outputs)
        .filter((name) => !name.startsWith('.'))
        .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })),
  }) satisfies Partial<Handlers>;
