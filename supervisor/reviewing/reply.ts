// What a reviewer may say in one turn.
import * as z from 'zod/mini';
import { VERDICTS } from '../../shared/verdict';

const lookSchema = z.object({
  action: z.enum(['diff', 'read', 'search', 'list', 'attachment']),
  path: z.optional(z.string()),
  words: z.optional(z.string()),
  from: z.optional(z.number()),
});
export type Look = z.infer<typeof lookSchema>;

const noteAtSchema = z.object({
  file: z.string(),
  line: z.optional(z.number()),
  removed: z.optional(z.boolean()),
  text: z.string(),
});
export type NoteAt = z.infer<typeof noteAtSchema>;

const notesSchema = z.array(z.union([noteAtSchema, z.string()]));
export type Notes = z.infer<typeof notesSchema>;

export const replySchema = z.object({
  notes: notesSchema,
  look: z.optional(z.array(lookSchema)),
  verdict: z.optional(z.enum(VERDICTS)),
});

function formatOf(schema: z.ZodMiniType): Record<string, unknown> {
  const { $schema: _dialect, ...format } = z.toJSONSchema(schema);
  return format;
}

export const REPLY_FORMAT = formatOf(replySchema);
export const LAST_REPLY_FORMAT = formatOf(z.object({ notes: notesSchema, verdict: z.enum(VERDICTS) }));
