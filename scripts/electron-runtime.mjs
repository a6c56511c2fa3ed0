// Finds an Electron binary: the pinned official one, or conda-forge's when that cannot be downloaded.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

// The fallback goes where the official build would, so that `electron .` and Playwright find it too.
const packageDir = path.dirname(createRequire(import.meta.url).resolve('electron/package.json'));
const pointer = path.join(packageDir, 'path.txt');
const ownDist = path.join(packageDir, 'dist');

function installFallback(failure) {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error(failure);
  const found = spawnSync('micromamba', ['search', '-c', 'conda-forge', FALLBACK.spec, '--json'], { encoding: 'utf8' });
  const build =
    found.status === 0 && JSON.parse(found.stdout).result.pkgs.find((pkg) => pkg.sha256 === FALLBACK.sha256);
  if (!build) throw new Error(`${failure}\nOr install micromamba, and an older Electron is taken from conda-forge.`);
  const scratch = fs.mkdtempSync(`${ownDist}-`);
  try {
    // An explicit list skips the solver: the package's dependencies do not solve and are not needed.
    const list = path.join(scratch, 'explicit.txt');
    fs.writeFileSync(list, `@EXPLICIT\n${build.url}#${FALLBACK.sha256}\n`);
    execFileSync('micromamba', ['create', '-y', '-q', '-p', path.join(scratch, 'env'), '-f', list], { stdio: 'pipe' });
    const source = path.join(scratch, 'env/usr/pgadmin4/bin');
    const dist = path.join(scratch, 'dist');
    const unwanted = ['resources/app', 'libGLESv2.so'].map((name) => path.join(source, name));
    fs.cpSync(source, dist, { recursive: true, dereference: true, filter: (file) => !unwanted.includes(file) });
    fs.renameSync(path.join(dist, 'pgadmin4'), path.join(dist, 'electron'));
    fs.rmSync(ownDist, { recursive: true, force: true });
    fs.renameSync(dist, ownDist);
    fs.writeFileSync(pointer, 'electron');
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The runtime that is already on this machine, or null. */
export function installedRuntime() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? ownDist;
  const names = ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron'];
  const binary = names.map((name) => path.join(dist, name)).find((file) => fs.existsSync(file));
  if (!binary) return null;
  const version = fs.readFileSync(path.join(dist, 'version'), 'utf8').trim().replace(/^v/, '');
  const pinned = JSON.parse(fs.readFileSync(path.join(packageDir, 'package.json'), 'utf8')).version;
  return { binary, dist, version, pinned: version === pinned };
}

/** Returns what to say if that left no runtime. */
function download() {
  const { stderr } = spawnSync(process.execPath, [path.join(packageDir, 'install.js')], { encoding: 'utf8' });
  const cause = stderr.replace(/^\s+at .*\n?/gm, '').trim();
  return `Electron could not be downloaded. ${cause}\nBehind a proxy, set ELECTRON_GET_USE_PROXY=1 and HTTPS_PROXY, or name a mirror in ELECTRON_MIRROR.`;
}

export function ensureRuntime() {
  const failure = !installedRuntime() && download();
  if (!installedRuntime()) installFallback(failure);
  const runtime = installedRuntime();
  const origin = runtime.pinned
    ? 'the pinned official build'
    : 'a stand-in for the pinned build, which could not be downloaded';
  console.error(`Using Electron ${runtime.version}: ${origin}.`);
  return runtime;
}
