import * as z from 'zod/mini';
import { format } from './format';

const pairs = z.array(z.tuple([z.string(), z.string()]));

/** Each unsent text by its key, and each picked file by its id. */
export const DRAFTS_FORMAT = format(z.object({ texts: pairs, files: pairs }));
