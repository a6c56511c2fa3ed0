import * as z from 'zod/mini';
import { spelled, squash, typedNumber } from './as-typed';
import { LIMITS } from './limits';
import { ID_RULE, isSafeId } from './names';
import { clip, oneLine } from './text';
import { between, isObject, textUpTo } from './validation';

export const DOMAINS = ['software-eng', 'game-dev', 'va-advisory', '3d-content', 'general'] as const;
export type Domain = (typeof DOMAINS)[number];

const STATUSES = ['active', 'waiting_approval', 'waiting_review', 'complete', 'error'] as const;
const REQUESTS = ['proceed', 'research', 'review'] as const;
const field = textUpTo(LIMITS.fieldChars);

/** One agent in agents.json: the protocols' 15 fields. */
export const rowSchema = z.object({
  agent_id: z.string().check(z.refine((id) => isSafeId(id.replace(/(?<=\S) (?=\S)/g, '-')), `use ${ID_RULE}`)),
  domain: z.enum(DOMAINS),
  task: field.check(z.minLength(1)),
  stage_label: field,
  stage: between(1, LIMITS.stages + 1),
  total_stages: between(1, LIMITS.stages),
  progress_pct: between(0, 100),
  status: z.enum(STATUSES),
  context_pct_used: between(0, 100),
  output_ref: z.nullable(field),
  awaiting: z.nullable(z.enum(REQUESTS)),
  error_msg: z.nullable(field),
  spawned_by: z.nullable(field),
  reviewer_verdict: z.nullable(field),
  updated_at: field,
});
export type Row = z.infer<typeof rowSchema>;

/** One decision in approval_queue.json. */
export const queueEntrySchema = z.object({
  agent_id: z.string(),
  decision: z.enum(REQUESTS),
  reviewer_context: z.nullable(z.string()),
  decided_at: z.string(),
});
export type QueueEntry = z.infer<typeof queueEntrySchema>;

export const isWaiting = (row: Row): boolean => row.status === 'waiting_approval' || row.status === 'waiting_review';
export const isFinished = (row: Row): boolean => row.status === 'complete' || row.status === 'error';
export const shownStage = (row: Row): number => Math.min(row.stage, row.total_stages);
export const progressAt = (stage: number, total: number): number => Math.round((stage / total) * 100);

/** The protocols put these facts in a row's prose. This is the one place that reads them from there. */
export const ERROR_CODES = ['ContextExhausted', 'ApprovalTimeout', 'WorkerEnded', 'Stopped'] as const;
export type ErrorCode = (typeof ERROR_CODES)[number] | 'Other';

export const errorCodeIn = ({ status, error_msg: text }: Row): ErrorCode | null =>
  status === 'error' ? (ERROR_CODES.find((code) => text?.startsWith(code)) ?? 'Other') : null;

export const saysWaitingForWork = (row: Row): boolean => row.stage_label.startsWith('Waiting for ');

/** NaN when the agent wrote something that is no date. A time with no zone is UTC, as the protocols say. */
export const writtenAt = ({ updated_at: text }: Row): number =>
  Date.parse(/^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text) ? `${text.replace(' ', 'T')}Z` : text);

const FIELDS = new Map(Object.keys(rowSchema.shape).map((name) => [squash(name), name as keyof Row]));
type Fields = Partial<Record<keyof Row, unknown>>;

function fieldsOf(raw: Record<string, unknown>): Fields {
  const fields: Fields = {};
  for (const [name, value] of Object.entries(raw)) {
    const known = FIELDS.get(squash(name));
    if (known && (known === name || !(known in fields)))
      fields[known] = typeof value === 'string' ? value.trim() : value;
  }
  return fields;
}

const orNull = (value: unknown): unknown =>
  value === undefined || (typeof value === 'string' && /^(null|none|nil|n\/a|)$/i.test(value)) ? null : value;

function toPercent(value: unknown): unknown {
  const number = typedNumber(orNull(value) ?? 0, '%');
  return typeof number === 'number' ? Math.max(0, Math.min(100, Math.round(number))) : number;
}

/** The id that a row or queue entry names, valid or not. */
export function idOf(raw: unknown): string | null {
  const id = isObject(raw) ? (raw.agent_id ?? fieldsOf(raw).agent_id) : null;
  return typeof id === 'string' && id.trim() ? id.trim() : null;
}

export type ParsedRow = { row: Row; warning: string | null } | { row: null; problem: string };

/** Accepts what models, PowerShell and Python plausibly write for a row. A bad label never hides an agent. */
export function parseRow(raw: unknown): ParsedRow {
  if (!isObject(raw)) return { row: null, problem: 'it is not a JSON object' };
  if (raw.unreadable && !raw.status)
    return { row: null, problem: 'its text, now under "unreadable", was not valid JSON' };
  const fields = fieldsOf(raw);
  const domain = spelled(DOMAINS, fields.domain);
  const parsed = rowSchema.safeParse({
    ...fields,
    domain: domain ?? 'general',
    stage_label: fields.stage_label ?? '',
    stage: typedNumber(fields.stage),
    total_stages: typedNumber(fields.total_stages),
    progress_pct: toPercent(fields.progress_pct),
    status: spelled([...STATUSES, 'completed'], fields.status)?.replace('completed', 'complete') ?? fields.status,
    context_pct_used: toPercent(fields.context_pct_used),
    output_ref: orNull(fields.output_ref),
    awaiting: spelled(REQUESTS, fields.awaiting) ?? null,
    error_msg: orNull(fields.error_msg),
    spawned_by: orNull(fields.spawned_by),
    reviewer_verdict: orNull(fields.reviewer_verdict),
    updated_at: String(fields.updated_at ?? ''),
  });
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => {
      const name = path[0] as keyof Row;
      const value = fields[name];
      return value === undefined ? `${name} is missing` : `${name} is ${clip(JSON.stringify(value), 40)} (${message})`;
    });
    return { row: null, problem: faults.join('; ') };
  }
  const row = parsed.data;
  if (row.stage > row.total_stages + 1) {
    return { row: null, problem: `stage is ${row.stage}, but total_stages is ${row.total_stages}` };
  }
  const unknown = domain ? '' : clip(oneLine(String(fields.domain ?? '')), 40);
  return { row, warning: unknown ? `Domain "${unknown}" is unknown; shown as general.` : null };
}
