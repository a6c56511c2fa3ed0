// The log of the app, or of the agents' side. Each keeps its file and the one before it.
import logger from 'electron-log/node';
import { maskSecrets } from '../state/secrets';
import { homeFile } from '../state/settings-file';

const MAX_BYTES = 1024 * 1024;
const LINE_CHARS = 4000;

let file = '';

// Standard output is the MCP server's channel.
logger.transports.console.level = false;
Object.assign(logger.transports.file, {
  maxSize: MAX_BYTES,
  format: '{iso} {text}',
  writeOptions: { flag: 'a', mode: 0o600, encoding: 'utf8' },
  resolvePathFn: logFile,
});

export function logFile(): string {
  return file || homeFile('logs', 'agents.log');
}

export const logTo = (chosen: string): void => void (file = chosen);

export const log = (text: string): void =>
  logger.info('%s', maskSecrets(text.slice(0, LINE_CHARS)).replaceAll('\n', '\n  '));

export const logError = (error: unknown): void => log((error instanceof Error && error.stack) || String(error));
