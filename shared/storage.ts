// What the app stores, and how much of it. docs/operating.md lists the bounds for users.
import { megabytes } from './limits';

export const DAY_MS = 86_400_000;
const GB = 1024 ** 3;

/** How long an old row of a dismissed agent is still known for one. */
export const DISMISSED_DAYS = 30;
/** A journal or an activity log loses its older half at this size. */
export const ACTIVITY_BYTES = 4 * 1024 * 1024;
/** Attachments are part of what was approved, so past this the operator is asked, and nothing goes by itself. */
export const ATTACHMENTS_BYTES = 2 * GB;

/** These belong to history, and go only when the operator asks. */
export const REMOVABLE = ['history', 'attachments', 'checkLogs'] as const;
export type Removable = (typeof REMOVABLE)[number];
export type StoredKind = Removable | 'snapshots' | 'activity' | 'appLogs' | 'outputs' | 'records';
/** In bytes. */
export type Stored = Record<StoredKind, number>;

export function sizeWords(bytes: number): string {
  if (bytes >= GB) return `${Math.round((bytes / GB) * 10) / 10} GB`;
  return bytes < 1e6 ? `${Math.ceil(bytes / 1024)} KB` : megabytes(bytes);
}

export const noLongerStored = (what: string): string =>
  `${what} is no longer stored. It was removed to free space, or is missing or damaged.`;
