import { ensureRuntime } from './electron-runtime.mjs';
import { ensurePackages } from './packages.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

ensureSystemPackages({ forTests: true });
ensureRuntime();
ensurePackages('testing/programs');
