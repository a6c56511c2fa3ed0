import path from 'node:path';
import { findPayer } from '../../adapters/payers';
import { backendFor, connectionFor, runnerFor } from '../../adapters/registry';
import { needsPayer, paidWords } from '../../shared/mission/runners';
import { payerWords } from '../../shared/payer';
import { DEFAULT_RUNNER } from '../../shared/runners';
import type { Settings } from '../../shared/settings';
import { messageOf, plural } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { isAlive } from '../../state/processes';
import { loadSettings } from '../../state/settings-file';
import { removeFile, writeAtomic } from '../../state/write';
import { status } from '../operations/status';
import { runnerChecks } from './doctor-runners';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string | null;
}

export const checkLine = ({ name, ok, detail, fix }: Check): string =>
  `${ok ? 'ok  ' : 'FAIL'}  ${name}: ${detail}${fix ? `\n      Fix: ${fix}` : ''}`;

async function check(name: string, fix: string, test: () => Promise<string> | string): Promise<Check> {
  try {
    return { name, ok: true, detail: await test(), fix: null };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error), fix };
  }
}

/** One tiny request, sent the way a review is. */
async function tryProgram(settings: Settings): Promise<void> {
  const backend = await backendFor('claude', settings, { apiKey: async () => null, fetch });
  const question = { model: settings.reviewerModel, system: 'Answer briefly.', prompt: 'Is 2 + 2 equal to 4?' };
  const schema = { type: 'object', properties: { yes: { type: 'boolean' } } };
  await backend.structured({ ...question, signal: AbortSignal.timeout(60_000) }, schema);
}

export async function doctor(folder: StateFolder) {
  const { settings, problem } = loadSettings();
  const checks = await Promise.all([
    check('settings', 'Correct the file, or save Settings in the app.', () => {
      if (problem) throw new Error(problem);
      return 'readable';
    }),
    check(
      'state folder',
      'Correct what is named, press Repair in the app, or choose another folder with --state-dir.',
      () => {
        folder.ensure();
        const probe = path.join(folder.outputs, `.doctor-${process.pid}.tmp`);
        writeAtomic(probe, '');
        removeFile(probe);
        const { agents, problems } = status(folder);
        if (problems.length) throw new Error(problems.join(' '));
        return `${folder.root}, writable, ${plural(agents.length, 'agent')}`;
      },
    ),
    check('app', 'Run "agenticos". Gates stay open until it is running.', () => {
      if (!runningApp(folder, isAlive)) throw new Error('The Command Center is not running on this state folder.');
      return 'running';
    }),
    check('plugin', 'Run "agenticos connect".', async () => {
      const connection = await connectionFor('claude', settings);
      const state = await connection.state();
      if (state === 'missing') await runnerFor('claude', settings);
      if (state !== 'enabled') throw new Error(`The plugin is ${state} in ${DEFAULT_RUNNER.name}.`);
      await connection.checkVersion?.();
      return 'installed and enabled';
    }),
    check('reviewer', `Set up an API key or a ${DEFAULT_RUNNER.name} login, and press Test in Settings.`, async () => {
      if (!needsPayer([settings.reviewer])) return paidWords(settings.reviewer, null);
      const payer = await findPayer(settings);
      if (payer.kind === 'none') throw new Error(payer.help);
      if (payer.account) await tryProgram(settings);
      return payerWords(payer);
    }),
    ...runnerChecks(settings).map(({ name, test }) => check(name, 'Do that, and run "agenticos doctor" again.', test)),
  ]);
  return { ok: checks.every(({ ok }) => ok), checks, message: checks.map(checkLine).join('\n') };
}
