// The real Claude Code in a terminal of its own, as a person would use it. Linux only.
import fs from 'node:fs';
import path from 'node:path';
import { CLAUDE, sleep } from './sandbox';

export const ESCAPE = '\u001B';

export function skipWelcome(box, cwd = box.work) {
  const config = path.join(box.env.CLAUDE_CONFIG_DIR, '.claude.json');
  box.write(config, {
    ...JSON.parse(fs.readFileSync(config, 'utf8')),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY], rejected: [] },
    projects: { [cwd.replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } },
  });
}

export function openTerminal(box, words, cwd = box.work) {
  skipWelcome(box, cwd);
  const command = `stty cols 120 rows 40; exec '${CLAUDE}' --permission-mode default ${words}`;
  const session = box.spawn('script', ['-qfec', command, '/dev/null'], { input: null, cwd });
  session.press = (key) => session.child.stdin.write(key);
  /** A key that follows at once would be taken as part of a paste. */
  session.type = async (line) => {
    session.press(line);
    await sleep(500);
    session.press('\r');
  };
  return session;
}
