// What a gate stores of its code.
import * as z from 'zod/mini';
import { format } from '../format';

/** A git commit or tree. */
export const objectIdSchema = z.string().check(z.regex(/^[\da-f]{40,64}$/));

const placeSchema = z.object({
  /** The top of the user's checkout. */
  repository: z.string(),
  /** The top of the files that the agent works on: its worktree, or that checkout. */
  dir: z.string(),
  /** For an agent without a worktree: where its objects are kept, and the state folder, which is in no snapshot. */
  outside: z.nullable(z.object({ objects: z.string(), stateDir: z.string() })),
});
export type Place = z.infer<typeof placeSchema>;

export const snapshotSchema = z.object({
  tree: objectIdSchema,
  leftOut: z.array(z.string()),
  dropped: z.array(z.string()),
  /** The tree that its diff starts from, and where both are. Null for a gate that format 1 opened. */
  source: z.nullable(z.extend(placeSchema, { from: objectIdSchema })),
});
export type GateSnapshot = z.infer<typeof snapshotSchema>;
export type SnapshotSource = NonNullable<GateSnapshot['source']>;

/** A moment in an agent's work that a later diff may start from. */
const markSchema = z.object({ dir: z.string(), from: objectIdSchema, tree: z.nullable(objectIdSchema) });
export type Mark = z.infer<typeof markSchema>;
export const MARK_FORMAT = format(markSchema);

/** Begins the line that stands in a snapshot for a file that is too large to copy. */
export const NOT_COPIED = 'AgenticOS kept no copy of this large file:';
/** Begins each line, before a patch's first file, that says how to read it. git skips such lines. */
export const NOTE_MARK = '# ';
