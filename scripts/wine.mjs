// A Windows for the tests, on Linux x64: Debian's Wine in a folder of its own, with Node, PowerShell and the
// project's packages as they are built for Windows. Each part is fetched once, into the user's cache.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'agenticos-wine');
/** Wine 10. Claude Code does not start on the Wine 8 of the release before. */
const DEBIAN = ['trixie', 'wine64,dash,coreutils,libc-bin,fonts-dejavu-core'];
/** The newest Node for Windows that could be had from conda-forge. */
const PROGRAMS = ['nodejs=22.22.2', 'powershell=7.5.4'];

const run = (command, args, cwd) => promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 26 });

/** The folder that `make` fills, made again only when `inputs` change. A part that was cut short is never used. */
async function cached(name, inputs, make) {
  const dir = path.join(CACHE, `${name}-${createHash('sha256').update(inputs.join('\0')).digest('hex').slice(0, 12)}`);
  if (fs.existsSync(`${dir}.done`)) return dir;
  console.error(`Setting up for the Windows tests: ${name}`);
  fs.mkdirSync(CACHE, { recursive: true });
  for (const old of fs.readdirSync(CACHE).filter((each) => each.startsWith(`${name}-`)))
    fs.rmSync(path.join(CACHE, old), { recursive: true, force: true });
  await make(dir);
  fs.writeFileSync(`${dir}.done`, '');
  return dir;
}

/** The Debian mirror that this machine uses, if it is Debian. */
function mirror() {
  const args = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
  return execFileSync('apt-get', args, { encoding: 'utf8' }).split('\n')[0] || 'http://deb.debian.org/debian';
}

async function makeSystem(dir) {
  const [release, packages] = DEBIAN;
  await run('mmdebstrap', ['--variant=extract', '--mode=chrootless', `--include=${packages}`, release, dir, mirror()]);
  for (const name of ['proc', 'dev', 'project', 'programs', 'wine'])
    fs.mkdirSync(path.join(dir, name), { recursive: true });
  for (const name of ['bin', 'lib', 'lib64']) fs.symlinkSync(`usr/${name}`, path.join(dir, name));
  // Packages are only unpacked, and Wine's would add this library on being set up. The words mark it as Wine's own.
  const zlib = fs.readFileSync(path.join(dir, 'usr/x86_64-w64-mingw32/lib/zlib1.dll'));
  zlib.fill(0, 64, 96).write('Wine builtin DLL', 64);
  fs.writeFileSync(path.join(dir, 'usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll'), zlib);
  let said = '';
  // Without these two it would offer to download .NET and a browser.
  if (await inside(dir, [], ['wineboot', '--init'], (text) => (said += text), ['WINEDLLOVERRIDES=mscoree,mshtml=']))
    throw new Error(`Wine could not be started.\n${said}`);
  const temp = path.join(dir, 'wine/.wine/drive_c/users/wine/AppData/Local/Temp');
  fs.rmSync(temp, { recursive: true, force: true });
  fs.symlinkSync('/tmp', temp);
}

const makePrograms = (dir) =>
  run('micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    dir,
    '--platform=win-64',
    '-c',
    'conda-forge',
    '--no-deps',
    ...PROGRAMS,
  ]);

/** The node_modules that `npm ci` would make on Windows. */
async function packagesOf(name, project, files, only) {
  const texts = files.map((file) => fs.readFileSync(path.join(project, file), 'utf8'));
  const dir = await cached(name, texts.slice(0, 1), async (copy) => {
    for (const file of files) fs.cpSync(path.join(project, file), path.join(copy, file));
    const manifest = JSON.parse(texts[files.indexOf('package.json')]);
    const dependencies = only && { [only]: manifest.dependencies[only] };
    if (only) fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify({ ...manifest, dependencies }));
    await run(
      'npm',
      [only ? 'install' : 'ci', '--os=win32', '--cpu=x64', '--include=dev', '--ignore-scripts', '--no-audit'],
      copy,
    );
  });
  return path.join(dir, 'node_modules');
}

/** What Claude Code's install script does, which would choose the program for Linux here. */
function placeClaude(modules) {
  const [from, to] = ['-win32-x64', '/bin'].map((dir) => `${modules}/@anthropic-ai/claude-code${dir}/claude.exe`);
  fs.rmSync(to, { force: true });
  fs.linkSync(from, to);
}

const ENTER = `set -e
root=$1; shift
ip link set lo up
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount -t tmpfs tmpfs "$root/tmp"
while [ "$1" != -- ]; do mount --bind "$1" "$root$2"; shift 2; done; shift
exec chroot "$root" env -i "$@"`;

const WINE_ENV = [
  'LANG=C.UTF-8',
  'HOME=/wine',
  'PATH=/usr/lib/wine:/usr/bin',
  'WINEDEBUG=-all',
  'XDG_RUNTIME_DIR=/tmp',
  'WINEPATH=Z:\\programs;Z:\\programs\\powershell',
  // Wine's console has no title, and Node asserts that it has one.
  'NODE_OPTIONS=--title=node',
];

/** Runs a Windows program with no network but its own loopback. Everything that it started ends with it. */
async function inside(root, mounts, command, print, more = []) {
  // Node for Windows cannot write to a Unix pipe, so its output goes through a file.
  const log = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-wine-')), 'output');
  const file = fs.openSync(log, 'a+');
  const script = 'cd /project; wine64 "$@"; code=$?; wineserver64 -k; wineserver64 -w; exit $code';
  const spaces = ['--map-root-user', '--mount', '--net', '--pid', '--fork', '--kill-child'];
  const args = [
    ...spaces,
    'sh',
    '-c',
    ENTER,
    'sh',
    root,
    ...mounts.flat(),
    '--',
    ...WINE_ENV,
    ...more,
    'dash',
    '-c',
    script,
  ];
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const child = spawn('unshare', [...args, 'wine', ...command], { env, stdio: ['ignore', file, file] });
  const reader = fs.openSync(log, 'r');
  const follow = () => print(fs.readFileSync(reader));
  const timer = setInterval(follow, 200);
  const [code] = await once(child, 'exit');
  clearInterval(timer);
  follow();
  fs.rmSync(path.dirname(log), { recursive: true });
  return code ?? 1;
}

/** Runs Node for Windows in the project's folder, and resolves to its exit code. */
export async function runUnderWine(project, args) {
  const [system, programs, tools, agents] = await Promise.all([
    cached('wine', DEBIAN, makeSystem),
    cached('programs', PROGRAMS, makePrograms),
    packagesOf('tools', project, ['package-lock.json', 'package.json', 'testing/package.json']),
    packagesOf(
      'agents',
      path.join(project, 'testing/programs'),
      ['package-lock.json', 'package.json'],
      '@anthropic-ai/claude-code',
    ),
  ]);
  placeClaude(agents);
  const mounts = [
    [programs, '/programs'],
    [project, '/project'],
    [tools, '/project/node_modules'],
    [agents, '/project/testing/programs/node_modules'],
  ];
  return inside(system, mounts, ['Z:\\programs\\node.exe', ...args], (text) => process.stdout.write(text));
}
