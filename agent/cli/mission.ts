import { createInterface } from 'node:readline/promises';
import { findPayer } from '../../adapters/payers';
import { missionNotes } from '../../shared/mission/implied';
import { LAUNCH_FORMAT, newLaunch, type Launch } from '../../shared/mission/launched';
import { describePowers } from '../../shared/mission/powers';
import { needsPayer, OWN_LOGINS, payersOf, runnersOf } from '../../shared/mission/runners';
import { describeFaults, type Mission } from '../../shared/mission/schema';
import { BOTH_CAN_PAY } from '../../shared/payer';
import { NOT_UNICODE, plural } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { isAlive } from '../../state/processes';
import { loadSettings } from '../../state/settings-file';
import { waitFor } from '../../state/watch';
import { newId, removeFile } from '../../state/write';
import { describeWorktrees } from '../../system/git/worktree-notes';
import { openApp } from '../../system/installation/open-app';
import { loadMission } from '../../system/mission-file';
import type { Invocation } from './arguments';

const PICK_UP_MS = 60_000;

export async function confirm(question = 'Launch?'): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `);
  terminal.close();
  return /^y/i.test(answer);
}

interface Launching {
  yes: boolean | undefined;
  isTask: boolean;
  notes: string[];
}

/** The app runs the workers, so that their gates, prompts and costs have a window. */
export async function launch(
  folder: StateFolder,
  mission: Mission,
  { yes, isTask, notes }: Launching,
): Promise<Launch> {
  const { settings } = loadSettings();
  const runners = runnersOf(mission);
  const payer = needsPayer(runners) ? await findPayer(settings) : OWN_LOGINS;
  if (payer.kind === 'none') throw new Error(payer.help);
  if (payer.kind === 'ask') throw new Error(`${BOTH_CAN_PAY} Choose who pays in Settings.`);
  const places = await describeWorktrees(mission, settings.worktreeRoot);
  const paidBy = `Paid by ${payersOf(runners, payer.backend, payer.account)}.`;
  const facts = [`Workspace: ${mission.workspace}`, ...places, ...notes, ...describePowers(mission), paidBy];
  // A command must not be able to hide itself.
  console.error(facts.join('\n').replace(/[^\P{Cc}\n\t]/gu, NOT_UNICODE));
  if (!yes && !process.stdin.isTTY) throw new Error('Not launched: there is no terminal to ask in. Add --yes.');
  if (!yes && !(await confirm())) throw new Error('Not launched.');

  folder.ensure();
  if (!runningApp(folder, isAlive)) await openApp([`--state-dir=${folder.root}`]);
  const request = { ...newLaunch(newId(), mission, payer.backend, Date.now()), isTask };
  const file = folder.mission(request.id);
  writePrivate(file, LAUNCH_FORMAT, request);
  const taken = await waitFor([folder.dir('missions')], AbortSignal.timeout(PICK_UP_MS), () => {
    const now = peekPrivate(file, LAUNCH_FORMAT);
    return now?.state === 'requested' ? null : now;
  });
  if (taken && taken.state !== 'refused') return taken;
  removeFile(file);
  throw new Error(
    taken?.notice ?? 'The app did not take the mission up, so nothing was launched. Run "agenticos doctor".',
  );
}

export async function runMissionVerb(folder: StateFolder, { words: [action, file = ''], options }: Invocation) {
  if (action !== 'check' && action !== 'run') throw new Error('Use "mission check FILE" or "mission run FILE".');
  const { mission, faults, notes = [] } = await loadMission(file);
  if (!mission || faults.length) throw new Error(describeFaults(file, faults));
  if (action === 'run') {
    const { id } = await launch(folder, mission, { yes: options.yes, isTask: false, notes });
    return { id, message: `Launched "${mission.name}". Supervise it in the app.` };
  }
  const summary = `"${mission.name}" is sound: ${plural(mission.agents.length, 'agent')} in ${mission.workspace}.`;
  return { mission, message: [summary, ...notes, ...missionNotes(mission)].join('\n') };
}
