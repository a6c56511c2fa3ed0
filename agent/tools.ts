// The agent verbs as MCP tools.
import * as z from 'zod';
import { DOMAINS } from '../shared/row';
import type { Context } from './operations/context';
import { gate } from './operations/gate';
import { start } from './operations/start';
import { status } from './operations/status';
import { done, fail, stage } from './operations/steps';
import { wait } from './operations/wait';

export interface Tool {
  description: string;
  input: z.ZodObject;
  perform(context: Context, input: unknown): Promise<object>;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  operation: (context: Context, input: z.infer<z.ZodObject<Shape>>) => Promise<object> | object,
): Tool {
  const input = z.object(shape);
  return {
    description,
    input,
    async perform(context, given) {
      const parsed = input.safeParse(given);
      if (!parsed.success) throw new Error(`Correct this and call again: ${z.prettifyError(parsed.error)}`);
      return operation(context, parsed.data);
    },
  };
}

const agent_id = z.string().describe('Your id, such as AGENT-01');
const work = {
  agent_id,
  output: z.string().describe("The stage's full work, in Markdown. The operator judges the stage by this alone"),
  summary: z.string().optional().describe('Three to five sentences: what was done and found, and what comes next'),
  confidence: z.string().optional().describe('High, Medium or Low, and the main reason'),
  attach: z
    .array(z.string())
    .optional()
    .describe('Paths of files in the project for the operator to see: screenshots, PDFs, video, Mermaid or any other'),
};
const label = z.string().optional().describe('What the next stage does, such as "Writing the tests"');

export const TOOLS: Record<string, Tool> = {
  start: tool(
    'Begin supervised work, or resume it. Use only when your task gives you an agent id or asks for AgenticOS supervision.',
    {
      agent_id: z.string().optional().describe('Your id, such as AGENT-01. Leave it out if you were given none'),
      domain: z.string().optional().describe(DOMAINS.join(', ')),
      task: z.string().optional().describe('One sentence. Needed unless you are resuming or in a mission'),
      total_stages: z.number().optional().describe('Needed unless you are resuming or in a mission'),
      label: z.string().optional().describe('What stage 1 does'),
      parent: z.string().optional().describe('The id of the supervised agent that spawned you'),
    },
    start,
  ),
  stage: tool('Finish a stage that has no gate, and move to the next.', { ...work, label }, stage),
  gate: tool(
    'Finish a stage and wait for the operator. Returns one action: advance, redo, complete, stop, or waiting (call again, with no output).',
    { ...work, output: work.output.optional(), label },
    gate,
  ),
  wait: tool(
    "Wait until another agent's work is approved, and get the paths of its outputs.",
    { agent_id, for: z.string().describe('AGENT-01 for all of its work, or AGENT-01:2 for one stage') },
    wait,
  ),
  done: tool('Finish the last stage, when it has no gate.', work, done),
  fail: tool(
    'Report an error that you cannot get past, then stop.',
    { agent_id, message: z.string().describe('"ErrorType: what happened"') },
    fail,
  ),
  status: tool('List the supervised agents.', {}, ({ folder }) => ({ ...status(folder), agents: undefined })),
};
