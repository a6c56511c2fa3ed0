// Finds the patch that the window asks for.
import fs from 'node:fs';
import type { Place } from '../../shared/diff/snapshot';
import type { DiffIndex, DiffSource } from '../../shared/diff/views';
import { LIMITS, megabytes } from '../../shared/limits';
import { diffRef, keyOf } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import type { Tracked } from '../../shared/supervision/memory';
import { CodeStore } from '../../state/code-store';
import { readOutput } from '../../state/outputs';
import { launchOf, patchOf, placeOfCode, sharedCode, worktreeCode } from '../../system/git/agent-code';
import { diffBetween } from '../../system/git/diff';
import { gitForSnapshot } from '../../system/git/stored-snapshot';
import { TooMuchOutput } from '../../system/processes/execute';
import type { Agents } from '../agents';
import type { Basics } from '../basics';
import type { GateCode } from './gate-code';
import { readPatch, type Patch } from './read-patch';

const PATIENCE_MS = 60_000;

export interface OpenDiff extends Pick<DiffIndex, 'of' | 'hasSince'> {
  patch: Patch;
  /** Null where only the patch is left. */
  place: Place | null;
}

export interface Parts {
  basics: Basics;
  agents: Agents;
  gates: GateCode;
}

/** What has changed since the version that was sent back, if the operator opened that one. */
async function sinceSentBack({ basics }: Parts, agent: Tracked, record: AgentRecord): Promise<string | null> {
  const { tree, source } = record.gate?.snapshot ?? {};
  if (!tree || !source || !agent.gate) return null;
  const store = new CodeStore(basics.folder, record);
  const earlier = agent.sentBack?.stage === record.row.stage ? store.mark(agent.sentBack.hash) : null;
  const { hash } = agent.gate;
  if (!store.mark(hash))
    basics.problems.attempt('code', () => store.setMark(hash, { dir: source.dir, from: source.from, tree }));
  if (!earlier?.tree || earlier.from !== source.from) return null;
  // The whole change is shown instead if the earlier version is gone.
  return diffBetween(gitForSnapshot(source), earlier.tree, tree, LIMITS.outputBytes).catch(() => null);
}

async function atGate(parts: Parts, agent: Tracked, record: AgentRecord, { of, hash }: DiffSource): Promise<OpenDiff> {
  const patch = agent.gate?.hash === hash ? await parts.gates.patchOf(agent) : null;
  if (!patch) throw new Error(`${agent.row.agent_id} has changed; look again.`);
  const place = record.gate?.snapshot?.source ?? null;
  const since = await sinceSentBack(parts, agent, record);
  if (of === 'gate' || since === null) return { of: 'gate', hasSince: since !== null, patch, place };
  // The points are about all that would be approved.
  const { files, summaries } = await readPatch(parts.basics.clock, since, null);
  return { of, hasSince: true, patch: { ...patch, files, summaries }, place };
}

async function soFar({ basics, agents, gates }: Parts, agent: Tracked, record: AgentRecord): Promise<OpenDiff> {
  const { folder, clock } = basics;
  const { agent_id: agentId } = record.row;
  const assignment = agents.assignmentOf(agentId);
  const launch = launchOf(folder, assignment);
  const place = placeOfCode(folder, record, assignment);
  if (place && !fs.existsSync(place.dir)) throw new Error(`The folder ${place.dir} is no longer there.`);
  const code =
    launch && assignment?.worktree
      ? await worktreeCode(folder, agentId, launch, assignment.worktree)
      : await sharedCode(folder, record, assignment, AbortSignal.timeout(PATIENCE_MS));
  if (!code) throw new Error(`${agentId} does not work in a git project, so there are no changes to show.`);
  const text = await patchOf(code).catch((error: unknown) => {
    throw error instanceof TooMuchOutput ? new Error(`Its changes are over ${megabytes(LIMITS.outputBytes)}.`) : error;
  });
  return { of: 'so-far', hasSince: false, patch: await readPatch(clock, text, gates.commandsOf(agent)), place };
}

export async function openDiff(parts: Parts, source: DiffSource): Promise<OpenDiff> {
  const { agents, basics } = parts;
  const { of, agentId, hash = '', stage = 1 } = source;
  const stored = async (text: string, place: Place | null): Promise<OpenDiff> => ({
    of,
    hasSince: false,
    patch: await readPatch(basics.clock, text, []),
    place,
  });
  if (of === 'history') {
    const text = agents.store.history.content(hash)?.diff;
    if (typeof text !== 'string') throw new Error('The copy of this code is missing or damaged.');
    return stored(text, null);
  }
  const agent = agents.memory.get(keyOf(agentId));
  const record = agent && agents.recordOf(agent);
  if (of === 'stage') {
    const { text } = readOutput(basics.folder, diffRef(agentId, stage));
    return stored(text, record ? placeOfCode(basics.folder, record, agents.assignmentOf(agentId)) : null);
  }
  if (!agent || !record) throw new Error(`${agentId} is not a connected agent, so its code cannot be shown.`);
  return of === 'so-far' ? soFar(parts, agent, record) : atGate(parts, agent, record, source);
}
