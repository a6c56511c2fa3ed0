// What the tests need besides npm packages. With --system, only the part that needs root.
import { ensureRuntime } from './electron-runtime.mjs';
import { ensurePackages } from './packages.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

ensureSystemPackages({ forTests: true });
if (!process.argv.includes('--system')) {
  ensureRuntime();
  ensurePackages('testing/programs');
}
