// Debian packages that Electron, and the tests' desktop, need on Linux.
import { execFileSync, spawnSync } from 'node:child_process';

const FOR_APP = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'fonts-dejavu-core', 'procps'];
const FOR_TESTS = [
  'xvfb',
  'xauth',
  'dbus',
  'dbus-x11',
  'openbox',
  'trayer',
  'dunst',
  'xdotool',
  'imagemagick',
  'p7zip-full',
  'git',
  'git-lfs',
  'gh',
  'openssh-client',
  'bsdutils',
  'gnome-keyring',
  'libsecret-1-0',
  'xdg-utils',
];

const FOR_WINE = ['mmdebstrap', 'debian-archive-keyring', 'iproute2'];

const isInstalled = (name) =>
  spawnSync('dpkg-query', ['-W', '-f=${Status}', name], { encoding: 'utf8' }).stdout?.includes('ok installed');

/** Newer releases renamed some libraries with a t64 suffix. */
const nameHere = (name) => (spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name);

export function ensureSystemPackages({ forTests = false, forWine = false } = {}) {
  if (process.platform !== 'linux' || spawnSync('dpkg-query', ['--version']).error) return;
  const missing = [...FOR_APP, ...(forTests ? FOR_TESTS : []), ...(forWine ? FOR_WINE : [])].filter(
    (name) => !isInstalled(name) && !isInstalled(`${name}t64`),
  );
  if (!missing.length) return;
  if (process.getuid() !== 0) {
    console.error(
      `Some system packages are missing. Run this, then try again:\n  sudo apt-get install -y ${missing.map(nameHere).join(' ')}`,
    );
    process.exit(1);
  }
  console.error(`Installing system packages: ${missing.join(' ')}`);
  const options = {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  };
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing.map(nameHere)], options);
}
