// Loaded before the app and the floor alike. A debugger would slow both down and add to their memory.
const electron = require('electron');
const Module = require('node:module');
const path = require('node:path');

const probe = (globalThis.probe = { electron, now: () => performance.timeOrigin + performance.now(), cardsSent: 0 });

/** Milliseconds that this thread has spent waiting for a core, which is the machine's doing. */
const queued = () => require('node:fs').readFileSync('/proc/thread-self/schedstat', 'latin1').split(' ')[1] / 1e6;
let stalls;
probe.longestStall = () => {
  const tick = () => {
    const at = performance.now() - queued();
    stalls = { at, longest: stalls ? Math.max(stalls.longest, at - stalls.at) : 0 };
  };
  if (!stalls) setInterval(tick, 2);
  tick();
  const { longest } = stalls;
  stalls.longest = 0;
  return longest;
};

function Tray(image) {
  probe.tray = new electron.Tray(image);
  process.send({ id: 'tray', value: probe.now() });
  return probe.tray;
}
const watched = new Proxy({}, { get: (_target, name) => (name === 'Tray' ? Tray : electron[name]) });
const load = Module._load;
Module._load = (name, ...rest) => (name === 'electron' ? watched : load(name, ...rest));

electron.app.on('session-created', (session) =>
  session.registerPreloadScript({ type: 'frame', filePath: path.join(__dirname, 'page-probe.cjs') }),
);
electron.ipcMain.on('first-card', (_event, value) => process.send({ id: 'first card', value }));
electron.app.on('web-contents-created', (_event, contents) => {
  const send = contents.send.bind(contents);
  contents.send = (channel, push) => {
    probe.cardsSent += push.cards?.length ?? 0;
    send(channel, push);
  };
  probe.inPage = (code) => contents.executeJavaScriptInIsolatedWorld(999, [{ code }]);
});

process.on('message', async ({ id, code }) => {
  try {
    process.send({ id, value: await require('node:vm').runInThisContext(code) });
  } catch (error) {
    process.send({ id, error: String(error) });
  }
});
