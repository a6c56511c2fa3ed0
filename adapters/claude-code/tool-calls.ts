// Claude Code's tools, in neutral terms.
import { detailsOf, type ToolCall } from '../../shared/tool-call';
import type { SessionCall } from '../session';

const SUBJECTS = ['command', 'file_path', 'notebook_path', 'url', 'pattern', 'query', 'description'];
const KINDS = new Map<string, ToolCall['kind']>([
  ...['Bash', 'PowerShell'].map((tool) => [tool, 'command'] as const),
  ...['Write', 'Edit', 'MultiEdit', 'NotebookEdit'].map((tool) => [tool, 'edit'] as const),
  ...['AskUserQuestion', 'ExitPlanMode'].map((tool) => [tool, 'dialog'] as const),
  ['Read', 'read'],
]);
const SIDES = new Map<string, 'added' | 'removed'>([
  ['old_string', 'removed'],
  ['new_string', 'added'],
  ['content', 'added'],
]);

export function callOf(id: string, tool: string, input: Record<string, unknown>): SessionCall {
  const verb = /^mcp__plugin_agenticos_aos__(\w+)$/.exec(tool)?.[1];
  const kind = verb ? 'supervision' : (KINDS.get(tool) ?? 'other');
  const named = kind === 'edit' ? ['file_path', 'notebook_path'] : SUBJECTS;
  return {
    id,
    tool,
    kind,
    subject: named.map((name) => input[name]).find((value) => typeof value === 'string') ?? '',
    subjectIsAll:
      kind === 'command' && Object.keys(input).every((name) => ['command', 'description', 'timeout'].includes(name)),
    details: detailsOf(input).map((detail) => ({ ...detail, side: SIDES.get(detail.name) })),
    own: verb ? { verb, input } : null,
    findsTools: tool === 'ToolSearch' || (tool === 'Skill' && String(input.skill).endsWith('supervised-work')),
  };
}
