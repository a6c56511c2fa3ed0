// Runs the tests that need neither Electron nor git as Windows: natively there, and under Wine on Linux x64.
// Arguments go to vitest. A name takes the place of the list.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ensureSystemPackages } from './system-packages.mjs';
import { runUnderWine } from './wine.mjs';

const TESTS = [
  'testing/windows/',
  'state/commit',
  'state/processes',
  'state/safety',
  'state/settings-file',
  'system/sealed-key',
  'adapters/claude-code/backend',
  'adapters/claude-code/find',
  'agent/cli.test',
  'agent/cli/self-test',
  'agent/hooks/rules',
  'supervisor/permission-answers',
  'supervisor/missions/workers',
];

const project = path.dirname(import.meta.dirname);
const chosen = process.argv.slice(2);
const named = chosen.some((word) => !word.startsWith('-'));
const args = ['node_modules/vitest/vitest.mjs', 'run', ...(named ? [] : TESTS), ...chosen];

if (process.platform === 'win32') {
  process.exitCode = spawnSync(process.execPath, args, { cwd: project, stdio: 'inherit' }).status ?? 1;
} else if (process.platform === 'linux' && process.arch === 'x64') {
  ensureSystemPackages({ forWine: true });
  process.exitCode = await runUnderWine(project, args);
} else {
  console.error('The Windows tests run on Windows, and under Wine on Linux x64.');
  process.exitCode = 1;
}
