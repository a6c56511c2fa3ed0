import { createInterface } from 'node:readline/promises';
import { findPayer } from '../../adapters/payers';
import { missionNotes } from '../../shared/mission/implied';
import { LAUNCH_FORMAT, newLaunch } from '../../shared/mission/launched';
import { describeFaults, type Mission } from '../../shared/mission/schema';
import { BOTH_CAN_PAY, payerName } from '../../shared/payer';
import { plural } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { loadSettings } from '../../state/settings-file';
import { waitFor } from '../../state/watch';
import { newId, removeFile } from '../../state/write';
import { describeWorktrees } from '../../system/git/worktree-notes';
import { openApp } from '../../system/installation/open-app';
import { loadMission } from '../../system/mission-file';
import type { Invocation } from './arguments';

const PICK_UP_MS = 60_000;

async function confirm(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Launch? [y/N] ');
  terminal.close();
  return /^y/i.test(answer);
}

/** The app runs the workers, so that their gates, prompts and costs have a window. */
async function launch(folder: StateFolder, mission: Mission, yes: boolean) {
  const { settings } = loadSettings();
  const payer = await findPayer(settings);
  if (payer.kind === 'none') throw new Error(payer.help);
  if (payer.kind === 'ask') throw new Error(`${BOTH_CAN_PAY} Choose who pays in Settings.`);
  const places = await describeWorktrees(mission, settings.worktreeRoot);
  console.error(
    [`Workspace: ${mission.workspace}`, ...places, `Paid by ${payerName(payer.backend, payer.account)}.`].join('\n'),
  );
  if (!yes && !process.stdin.isTTY) throw new Error('Not launched: there is no terminal to ask in. Add --yes.');
  if (!yes && !(await confirm())) throw new Error('Not launched.');

  folder.ensure();
  if (!runningApp(folder)) await openApp([`--state-dir=${folder.root}`]);
  const request = newLaunch(newId(), mission, payer.backend, Date.now());
  const file = folder.mission(request.id);
  writePrivate(file, LAUNCH_FORMAT, request);
  const taken = await waitFor([folder.dir('missions')], AbortSignal.timeout(PICK_UP_MS), () => {
    const now = peekPrivate(file, LAUNCH_FORMAT);
    return now?.state === 'requested' ? null : now;
  });
  if (taken && taken.state !== 'refused')
    return { id: request.id, message: `Launched "${mission.name}". Supervise it in the app.` };
  removeFile(file);
  throw new Error(
    taken?.notice ?? 'The app did not take the mission up, so nothing was launched. Run "agenticos doctor".',
  );
}

export async function runMissionVerb(folder: StateFolder, { words: [action, file = ''], options }: Invocation) {
  if (action !== 'check' && action !== 'run') throw new Error('Use "mission check FILE" or "mission run FILE".');
  const { mission, faults } = await loadMission(file);
  if (!mission || faults.length) throw new Error(describeFaults(file, faults));
  if (action === 'run') return launch(folder, mission, options.yes ?? false);
  const summary = `"${mission.name}" is sound: ${plural(mission.agents.length, 'agent')} in ${mission.workspace}.`;
  return { mission, message: [summary, ...missionNotes(mission)].join('\n') };
}
