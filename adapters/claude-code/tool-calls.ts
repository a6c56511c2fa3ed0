// Claude Code's tools, in neutral terms.
import { detailsOf, type ToolCall } from '../../shared/tool-call';
import { isObject } from '../../shared/validation';
import type { SessionCall } from '../session';

const SUBJECTS = ['command', 'file_path', 'notebook_path', 'url', 'pattern', 'query', 'description'];
const KINDS = new Map<string, ToolCall['kind']>([
  ...['Bash', 'PowerShell', 'Monitor'].map((tool) => [tool, 'command'] as const),
  ...['Write', 'Edit', 'MultiEdit', 'NotebookEdit'].map((tool) => [tool, 'edit'] as const),
  ['Read', 'read'],
]);
const SIDES = new Map<string, 'added' | 'removed'>([
  ['old_string', 'removed'],
  ['new_string', 'added'],
  ['content', 'added'],
]);

const PLAIN_ARGUMENTS = ['command', 'description', 'timeout'];
/** As hooks.json has it. They are many, and never fail in a way that matters. */
const UNREPORTED = ['Read', 'Glob', 'Grep', 'ToolSearch'];

const objectsIn = (list: unknown): Record<string, unknown>[] => [list].flat().filter(isObject);

function dialogOf(tool: string, input: Record<string, unknown>): ToolCall['dialog'] {
  if (tool === 'ExitPlanMode') return { plan: String(input.plan ?? '') };
  if (tool !== 'AskUserQuestion') return null;
  const questions = objectsIn(input.questions).map(({ question, multiSelect, options }) => ({
    question: String(question),
    multiple: multiSelect === true,
    options: objectsIn(options).map(({ label, description = '', preview = '' }) => ({
      label: String(label),
      description: String(description),
      preview: String(preview),
    })),
  }));
  return { questions };
}

/** A dialog counts as answered only if its input comes back. */
export function answeredInput({ dialog, input }: SessionCall, choices: string[]): object | undefined {
  if (!dialog || 'plan' in dialog) return dialog ? input : undefined;
  return { ...input, answers: Object.fromEntries(dialog.questions.map(({ question }, at) => [question, choices[at]])) };
}

export function callOf(id: string, tool: string, input: Record<string, unknown>): SessionCall {
  const verb = /^mcp__plugin_agenticos_aos__(\w+)$/.exec(tool)?.[1];
  const kind = verb ? 'supervision' : (KINDS.get(tool) ?? 'other');
  const named = kind === 'edit' ? ['file_path', 'notebook_path'] : SUBJECTS;
  const dialog = dialogOf(tool, input);
  const asked =
    dialog && ('plan' in dialog ? dialog.plan.replace(/^[#\s]+/, '').split('\n')[0] : dialog.questions[0]?.question);
  const extras = kind === 'command' ? Object.keys(input).filter((name) => !PLAIN_ARGUMENTS.includes(name)) : [];
  return {
    id,
    tool,
    kind,
    subject: asked ?? named.map((name) => input[name]).find((value) => typeof value === 'string') ?? '',
    subjectIsAll: kind === 'command' && !extras.length,
    unusual: extras.some((name) => name !== 'run_in_background' && input[name] !== false),
    dialog,
    input,
    reportsBack: !verb && !UNREPORTED.includes(tool),
    details: detailsOf(input).map((detail) => ({ ...detail, side: SIDES.get(detail.name) })),
    own: verb ? { verb, waits: ['gate', 'stage', 'wait'].includes(verb) } : null,
    findsTools: tool === 'ToolSearch' || (tool === 'Skill' && String(input.skill).endsWith('supervised-work')),
  };
}
