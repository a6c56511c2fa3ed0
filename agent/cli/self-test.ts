// Asks before the self-test spends anything, and puts its report together. supervisor/self-test.ts does the steps.
import os from 'node:os';
import { findPayer } from '../../adapters/payers';
import { version } from '../../package.json';
import { payerName, type BackendName } from '../../shared/payer';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { SELF_TEST_USD, type SelfTestStep } from '../../shared/self-test';
import { maskSecrets } from '../../state/secrets';
import { hasSavedKey, loadSettings } from '../../state/settings-file';
import { environmentKey } from '../../system/environment';
import { agentProgram } from '../../system/installation/this-copy';
import { execute } from '../../system/processes/execute';
import { checkLine } from './doctor';
import { confirm } from './mission';

async function agreeOnPayer(yes: boolean): Promise<BackendName> {
  const { settings } = loadSettings();
  const payer = await findPayer(settings);
  if (payer.kind === 'none') throw new Error(payer.help);
  const backend = payer.kind === 'ready' ? payer.backend : 'claude';
  if (backend === 'api' && !environmentKey())
    throw new Error(
      `Only the app can read a saved key. Set ANTHROPIC_API_KEY here, or log in to ${DEFAULT_RUNNER.name}.`,
    );
  const paidBy =
    backend === 'api' && hasSavedKey() ? 'the key in ANTHROPIC_API_KEY' : payerName(backend, payer.account);
  console.error(
    `The self-test runs one small agent and one review on ${settings.reviewerModel}, in a scratch folder. It approves that agent's gate itself.\n` +
      `The agent is stopped once it has spent $${SELF_TEST_USD.toFixed(2)}, and the review is one short request. Paid by ${paidBy}.`,
  );
  if (!yes && !process.stdin.isTTY) throw new Error('Not run: there is no terminal to ask in. Add --yes.');
  if (!yes && !(await confirm('Run it?'))) throw new Error('Not run.');
  return backend;
}

export async function selfTest(yes: boolean) {
  const backend = await agreeOnPayer(yes);
  console.error('Running. The report comes when it is over.');
  const { code, stdout, stderr } = await execute(agentProgram('self-test'), [backend]);
  const steps = stdout.split('\n').flatMap((line) => (line.startsWith('{') ? (JSON.parse(line) as SelfTestStep) : []));
  const runtime = process.versions.electron ? `Electron ${process.versions.electron}` : `Node ${process.versions.node}`;
  const system = `AgenticOS ${version}, ${os.type()} ${os.release()} ${os.arch()}, ${runtime}`;
  const checks = [{ name: 'system', ok: true, detail: system }, ...steps];
  if (code !== 0 && checks.every(({ ok }) => ok))
    checks.push({ name: 'ending', ok: false, detail: maskSecrets(stderr).replaceAll(os.homedir(), '~').slice(-1000) });
  return { ok: code === 0, checks, message: checks.map(checkLine).join('\n') };
}
