import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { plural } from './text';

const TYPES: Record<string, string> = { number: 'a number', int: 'a whole number' };

/** zod's own words for these are a programmer's: "Too small: expected number to be >0". */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return TYPES[issue.expected] && `it must be ${TYPES[issue.expected]}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined;
  const small = issue.code === 'too_small';
  const limit = Number(small ? issue.minimum : issue.maximum);
  const bound = small ? (issue.inclusive ? 'at least' : 'more than') : issue.inclusive ? 'at most' : 'less than';
  if (issue.origin !== 'string' && issue.origin !== 'array') return `it must be ${bound} ${limit}`;
  if (small && limit === 1) return 'it must not be empty';
  return `it must have ${bound} ${plural(limit, issue.origin === 'string' ? 'character' : 'item')}`;
}

// The page's CSP forbids eval, and a one-shot CLI never earns back a compiled parser.
z.config({ ...en(), customError: inPlainWords, jitless: true });

export const explain = (error: z.core.$ZodError): string =>
  error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ');

export function parseOrThrow<T>(schema: z.ZodMiniType<T>, value: unknown, subject: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Error(`${subject}: ${explain(parsed.error)}`);
  return parsed.data;
}

/** What is wrong with one field of a form, to be shown beside it. */
export function faultOf(label: string, schema: z.ZodMiniType, value: unknown): string | null {
  const message = schema.safeParse(value).error?.issues[0]?.message;
  return message ? `${label}${message.startsWith('it ') ? message.slice(2) : `: ${message}`}.` : null;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const between = (min: number, max: number) =>
  z.int().check(z.gte(min, `it must be at least ${min}`), z.lte(max, `it must be at most ${max}`));

export const textUpTo = (max: number) => z.string().check(z.maxLength(max));
