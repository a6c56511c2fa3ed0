// Serves the window's page from its own scheme, and shuts every other way in or out.
import { app, protocol, session } from 'electron';
import fs from 'node:fs';
import path from 'node:path';

export const PAGE_URL = 'app://agenticos/index.html';

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
/** The page has its policy in its own HTML. A worker takes its policy from its script's headers. */
const WORKER_POLICY = "default-src 'none'; script-src 'self'";

/** Must run before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

export function servePage(): void {
  if (protocol.isProtocolHandled('app')) return;
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
  protocol.handle('app', async ({ url }) => {
    const file = path.join(__dirname, '../renderer', path.basename(new URL(url).pathname));
    const type = TYPES[path.extname(file)];
    if (!type || !fs.existsSync(file)) return new Response(null, { status: 404 });
    const headers = new Headers({ 'content-type': `${type}; charset=utf-8` });
    if (type === TYPES['.js']) headers.set('content-security-policy', WORKER_POLICY);
    return new Response(await fs.promises.readFile(file), { headers });
  });
}
