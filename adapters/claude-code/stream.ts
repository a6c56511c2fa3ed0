// Claude Code's stream-json protocol, as far as we use it.
import * as z from 'zod/mini';

export const STREAM_FLAGS = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

/** `client_composed` keeps `@/some/file` and a leading `/` in the text from being acted on. */
export const userMessage = (content: string | object[]): string =>
  `${JSON.stringify({ type: 'user', client_composed: true, message: { role: 'user', content } })}\n`;

const maybe = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);

const blockSchema = z.object({
  type: z.string(),
  text: maybe(z.string()),
  name: maybe(z.string()),
  input: maybe(z.record(z.string(), z.unknown())),
  is_error: maybe(z.boolean()),
  content: maybe(z.string()),
});

const lineSchema = z.object({
  type: z.string(),
  subtype: maybe(z.string()),
  message: maybe(z.object({ content: z.array(blockSchema) })),
  mcp_servers: maybe(z.array(z.object({ name: z.string(), status: z.string() }))),
  apiKeySource: maybe(z.string()),
  /** A hook's. */
  stdout: maybe(z.string()),
  error: maybe(z.string()),
  error_status: maybe(z.number()),
  attempt: maybe(z.number()),
  max_retries: maybe(z.number()),
  tool_use_result: z.optional(z.unknown()),
  tasks: maybe(z.array(z.object({ ambient: maybe(z.boolean()) }))),
  response: maybe(z.object({ request_id: maybe(z.string()), response: z.optional(z.unknown()) })),
  is_error: maybe(z.boolean()),
  api_error_status: maybe(z.number()),
  stop_reason: maybe(z.string()),
  result: maybe(z.string()),
  structured_output: z.optional(z.unknown()),
  total_cost_usd: maybe(z.number()),
  usage: maybe(
    z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_creation_input_tokens: maybe(z.number()),
      cache_read_input_tokens: maybe(z.number()),
    }),
  ),
});
export type StreamLine = z.infer<typeof lineSchema>;

export function parseStreamLine(line: string): StreamLine | null {
  try {
    return lineSchema.safeParse(JSON.parse(line)).data ?? null;
  } catch {
    return null;
  }
}
