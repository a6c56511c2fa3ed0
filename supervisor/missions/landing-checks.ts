// The checks of the combined code, before it lands: which they are, their run, and what follows from the result.
import { checksHavePassed, queuedCheck, type Check } from '../../shared/evidence/evidence';
import { failureText } from '../../shared/evidence/wording';
import { standing, withFoundations } from '../../shared/mission/approvals';
import { stagesOf } from '../../shared/mission/implied';
import { evidenceOf, type Checked } from '../../shared/mission/landing';
import type { Obstacle } from '../../shared/mission/obstacles';
import { keyOf } from '../../shared/names';
import { plainEntry } from '../../shared/supervision/events';
import { newId } from '../../state/write';
import type { Workbench } from '../../system/git/commits';
import { combine, keptCommit, type ApprovedCode, type Combination } from './combine';
import type { MissionHost } from './host';
import type { Target } from './landing-target';
import type { Launches } from './launches';

const FILES_NAMED = 50;

/** Each agent's last word on how its work is checked, whether that work lands now or landed earlier. */
function checksByAgent({ launch: { mission }, approvals }: ApprovedCode, holds: string[]): Map<string, string[]> {
  const held = approvals.filter(({ id }) => holds.includes(id));
  return new Map(
    mission.agents.map((agent) => {
      const reached = held.filter(({ agentId }) => keyOf(agentId) === keyOf(agent.id)).map(({ stage }) => stage);
      const approved = stagesOf(mission, agent).slice(0, Math.max(0, ...reached));
      return [keyOf(agent.id), approved.findLast(({ run }) => run.length)?.run ?? []];
    }),
  );
}

export const commandsFor = (code: ApprovedCode, { steps, holds }: Combination): string[] =>
  steps.length ? [...new Set([...checksByAgent(code, holds).values()].flat())] : [];

export interface CheckJob {
  host: MissionHost;
  launches: Launches;
  code: ApprovedCode;
  signal: AbortSignal;
}

/** The result is kept with the mission, as it grows, so that it outlasts the dialog and the app. */
export async function checkCombined(
  { host, launches, code, signal }: CheckJob,
  combination: Combination,
  bench: Workbench,
): Promise<Checked> {
  const commands = commandsFor(code, combination);
  let checked: Checked = { tree: combination.tree, checks: commands.map(queuedCheck), changedAfter: [] };
  function show(change: Partial<Checked>): Checked {
    launches.change(code.launch.id, { checked: (checked = { ...checked, ...change }) });
    host.changed();
    return checked;
  }
  function leaveIfCancelled(): void {
    if (signal.aborted) throw new Error('The checks were cancelled, so nothing was changed.');
  }
  show({});
  try {
    await bench.checkOut();
  } catch (error) {
    leaveIfCancelled();
    const why = 'its folder could not be set up';
    // No agent is blamed for this, and the operator can still go on.
    show({ checks: commands.map((each) => ({ ...queuedCheck(each), state: 'failed', why })) });
    throw error;
  }
  const before = await bench.edited();
  const checks = await host.checks
    .run({ commands, cwd: bench.cwd, signal, onProgress: (now) => show({ checks: now }) })
    .finally(leaveIfCancelled);
  const changed = (await bench.edited()).filter((file) => !before.includes(file));
  return show({ checks, changedAfter: changed.slice(0, FILES_NAMED) });
}

/**
 * It goes to an agent whose work nothing else here builds on, so that it can be applied last and meet all the rest.
 * Of those, one whose own check failed knows best what that check is for.
 */
export async function obstacleOfFailure(
  code: ApprovedCode,
  target: Target,
  { steps, holds }: Combination,
  failed: Check[],
) {
  const landing = steps.flatMap(({ approvals }) => approvals);
  const commands = failed.map(({ command }) => command);
  const checks = checksByAgent(code, holds);
  const choices = steps.flatMap(({ agentId }) => {
    const others = landing.filter((each) => each.agentId !== agentId).map(({ id }) => id);
    const needed = withFoundations(code.approvals, others);
    const free = landing.filter(({ id }) => !needed.has(id)).map(({ id }) => id);
    return free.length ? { agentId, approvals: free } : [];
  });
  const ownsFailure = ({ agentId }: { agentId: string }) =>
    checks.get(keyOf(agentId))?.some((each) => commands.includes(each));
  const chosen = choices.findLast(ownsFailure) ?? choices.at(-1);
  if (!chosen) return null;
  const wanted = new Set(
    standing(code.approvals).filter(({ id }) => holds.includes(id) && !chosen.approvals.includes(id)),
  );
  const rest = await combine(code, {
    onto: target.tip,
    landed: target.landed,
    wanted: (each) => wanted.has(each),
    byGate: false,
  });
  return {
    ...chosen,
    onto: await keptCommit(code, target.tip, rest),
    holds: rest.holds,
    files: [],
    others: [...new Set(rest.steps.map(({ agentId }) => agentId))].filter((each) => each !== chosen.agentId),
    complaint: failureText(failed),
    failed: commands,
    blocks: [],
  } satisfies Partial<Obstacle>;
}

/** One entry in history, under the agent whose work came last. */
export function recordLanding(
  { host, code }: CheckJob,
  { steps }: Combination,
  checked: Checked,
  target: Target,
  tip: string,
): void {
  const { agentId = '', stage = 0 } = steps.at(-1)?.approvals.at(-1) ?? {};
  const [id, at] = [`landing-${newId()}`, host.clock.now()];
  const branch = target.push ? `${target.push.remote}/${target.push.head}` : target.name;
  const lines = steps.map((step) => `- ${step.agentId}: ${step.approvals.map(({ label }) => label).join(', ')}`);
  const history = host.history();
  history.keepContent(id, {
    text: [`${branch} moved to ${tip}, with:`, '', ...lines].join('\n'),
    diff: null,
    problem: null,
  });
  history.append([
    {
      ...plainEntry({ agent_id: agentId, task: code.launch.mission.name, stage }, id, at),
      label: `Combined code, onto ${branch}`,
      hash: id,
      decidedAt: at,
      action: checksHavePassed(checked) ? 'land' : 'land-anyway',
      evidence: evidenceOf(checked),
      outcome: 'landed',
    },
  ]);
}
