import path from 'node:path';
import { expandHome } from '../../state/settings-file';
import type { Program } from '../../system/processes/execute';
import { firstProgram, placesOf, thisMachine } from '../../system/processes/find-program';

export function findClaude(setting: string, machine = thisMachine()): Program {
  const chosen = machine.env.AGENTICOS_CLAUDE_PATH || setting;
  const tried = chosen ? [path.resolve(expandHome(chosen))] : placesOf('claude', ['.claude/local'], machine);
  const program = firstProgram(tried);
  if (program) return program;
  const where = machine.env.AGENTICOS_CLAUDE_PATH ? 'AGENTICOS_CLAUDE_PATH' : 'Settings';
  throw new Error(`Claude Code was not found. Install it, or set its path in ${where}. Tried: ${tried.join(', ')}`);
}
