import logger from 'electron-log/node';
import { maskSecrets } from '../state/secrets';

const MAX_BYTES = 1024 * 1024;
const LINE_CHARS = 4000;

// Standard output is the MCP server's channel.
logger.transports.console.level = false;
Object.assign(logger.transports.file, {
  maxSize: MAX_BYTES,
  format: '{iso} {text}',
  writeOptions: { flag: 'a', mode: 0o600, encoding: 'utf8' },
});

export function write(file: string, text: string): void {
  logger.transports.file.resolvePathFn = () => file;
  logger.info('%s', maskSecrets(text.slice(0, LINE_CHARS)).replaceAll('\n', '\n  '));
}
