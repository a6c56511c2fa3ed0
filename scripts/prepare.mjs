// npm's `prepare`: builds, also in the clone that `npm install -g` makes of a git URL.
// There npm passes -g on to the install that should fetch our build tools. So it fetches none, and instead puts a link
// to the clone, which it will soon delete, in the place where the package is to be unpacked.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { npm } from './packages.mjs';

const { npm_config_global: global, npm_config_location: location, npm_package_name: name } = process.env;

if (process.env._PACOTE_NO_PREPARE_ && (global === 'true' || location === 'global')) {
  const place = path.join(execSync('npm root --global', { encoding: 'utf8' }).trim(), name);
  if (fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) {
    fs.unlinkSync(place);
    fs.mkdirSync(place);
  }
  npm('.', 'ci --global=false --location=project --prefix=. --workspaces=false --ignore-scripts');
  // Our one dependency may have been in that place already, so the package brings it along.
  const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const { peerDependencies: dependencies, devDependencies: _tools, ...rest } = manifest;
  fs.writeFileSync('package.json', JSON.stringify({ ...rest, dependencies, bundleDependencies: true }, null, 2));
}
await import('./build.mjs');
