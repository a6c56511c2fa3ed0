// With --app, installs what building and running the app needs. Without it, also the tools in testing/package.json.
import fs from 'node:fs';
import { ensurePackages, npm } from './packages.mjs';

const appOnly = process.argv.includes('--app');

ensurePackages('.', appOnly ? '--workspaces=false' : '');
// Adding them leaves an Electron that has been downloaded in place, which `npm ci` would not.
if (!appOnly && !fs.existsSync('node_modules/agenticos-tools')) npm('.', 'install --no-save');
