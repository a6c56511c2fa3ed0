// The diff viewer's part of the IPC contract.
import * as z from 'zod/mini';
import { LIMITS } from '../limits';
import { between, textUpTo } from '../validation';
import { DIFF_KINDS, type Spot } from './views';

const agentId = textUpTo(200);
const diff = { agentId, diffId: textUpTo(80) };
const file = { ...diff, file: z.int().check(z.gte(0)) };

export const DIFF_REQUESTS = {
  openDiff: z.object({
    of: z.enum(DIFF_KINDS),
    agentId,
    hash: z.optional(textUpTo(100)),
    stage: z.optional(between(1, LIMITS.stages)),
  }),
  readDiffFile: z.object(file),
  readDiffBytes: z.object({ ...file, side: z.enum(['old', 'new']) }),
  searchDiff: z.object({ ...diff, query: textUpTo(500).check(z.minLength(1)) }),
  openInEditor: z.object({ ...file, line: z.int().check(z.gte(1)) }),
};

export interface DiffReplies {
  /** A DiffIndex, as JSON. */
  openDiff: string;
  /** The file's hunks. */
  readDiffFile: string;
  readDiffBytes: Uint8Array;
  searchDiff: Spot[];
  /** A sentence for the operator. */
  openInEditor: string;
}
