// OpenCode's commands can add a server or a plugin, but remove neither. So ours is one file in its plugin folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { removeFile, writeAtomic } from '../../../state/write';
import { distFile } from '../../../system/installation/this-copy';
import { CALL_LIMIT_MS, type Terminal } from './terminal';

const pluginFile = (): string =>
  path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'opencode', 'plugins', 'agenticos.js');

export const OPENCODE: Terminal = {
  command: 'opencode',
  state: async () => (fs.existsSync(pluginFile()) ? 'enabled' : 'absent'),
  async add({ server, hook }) {
    const ours = { server: [server.command, ...server.args], hook, timeout: CALL_LIMIT_MS };
    const template = fs.readFileSync(distFile('plugin', 'opencode.js'), 'utf8');
    writeAtomic(pluginFile(), `const OURS = ${JSON.stringify(ours)};\n${template}`);
  },
  remove: async () => removeFile(pluginFile()),
};
