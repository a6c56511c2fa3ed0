// A tool call, in terms that hold for every kind of agent.
import * as z from 'zod/mini';
import { clip, oneLine } from './text';

const PATH_CHARS = 40;

export const questionSchema = z.object({
  question: z.string(),
  multiple: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string(), preview: z.string() })),
});
export type Question = z.infer<typeof questionSchema>;

export const toolCallSchema = z.object({
  /** As the agent's program names it. */
  tool: z.string(),
  /** `supervision` is one of our own tools. */
  kind: z.enum(['command', 'edit', 'read', 'supervision', 'other']),
  /** What it is about: its command, file or address. */
  subject: z.string(),
  /** The subject says all that the call does. */
  subjectIsAll: z.boolean(),
  /** It asks for more than its subject shows, such as to leave a sandbox, so no rule covers it. */
  unusual: z.boolean(),
  /** What it puts to the operator, when that is more than yes or no. */
  dialog: z.nullable(z.union([z.object({ questions: z.array(questionSchema) }), z.object({ plan: z.string() })])),
  /** Every argument. */
  details: z.array(z.object({ name: z.string(), text: z.string(), side: z.optional(z.enum(['added', 'removed'])) })),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const detailsOf = (input: Record<string, unknown>): ToolCall['details'] =>
  Object.entries(input).map(([name, value]) => ({
    name,
    text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  }));

const isAboutFile = ({ kind }: ToolCall): boolean => kind === 'edit' || kind === 'read';

/** The subject, with a long path cut at its start, since its end says the most. */
export function gistOf(call: ToolCall): string {
  const subject = call.subject.slice(0, 1000);
  return oneLine(isAboutFile(call) && subject.length > PATH_CHARS ? `…${subject.slice(1 - PATH_CHARS)}` : subject);
}

export function describeCall(call: ToolCall): string {
  const subject = call.subject.slice(0, 1000);
  const short = isAboutFile(call) ? (subject.split(/[\\/]/).at(-1) ?? '') : subject;
  return clip(oneLine(`${call.tool.replace(/^mcp__.*__/, '')} ${short}`), 160);
}
