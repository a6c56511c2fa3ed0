// What the window is told about a code change.
import type { Side } from './lines';

export type PointKind =
  | 'test-deleted'
  | 'test-skipped'
  | 'test-changed'
  | 'check-script'
  | 'ci'
  | 'dependency'
  | 'secret'
  | 'large'
  | 'binary';

/** Something in a diff that deserves a look. */
export interface Point {
  kind: PointKind;
  /** A sentence that does not repeat the file's name. It may quote the agent's text. */
  text: string;
  file: string;
  line: number | null;
  side: Side;
  /** A green check may mean nothing because of it. Otherwise it is only worth a look. */
  undermines: boolean;
  /** The kind of a secret, such as "github". */
  secret?: string;
}

export interface CodeSummary {
  files: number;
  added: number;
  removed: number;
  /** The first few, with those that undermine a check first. */
  points: Point[];
  pointCount: number;
  /** The files with likely secrets, each with the kind. */
  secrets: string[];
}

export interface FileSummary {
  path: string;
  /** Its name before a rename. */
  oldPath: string | null;
  status: 'added' | 'deleted' | 'renamed' | 'changed';
  binary: boolean;
  /** Such as "link" or "now executable". */
  mode: string | null;
  added: number;
  removed: number;
  lines: number;
  /** Why it starts folded. */
  folded: 'lock file' | 'generated' | 'large' | null;
  /** Changes with its content, so that a viewed mark lasts exactly as long as that. */
  version: string;
}

export const DIFF_KINDS = ['gate', 'since', 'so-far', 'stage', 'history'] as const;

/** `hash` names a gate, for `gate`, `since` and `history`. `since` runs from the version that was sent back. */
export interface DiffSource {
  of: (typeof DIFF_KINDS)[number];
  agentId: string;
  hash?: string | undefined;
  stage?: number | undefined;
}

export interface DiffIndex {
  diffId: string;
  of: DiffSource['of'];
  /** The gate can be shown both whole and since it was sent back. */
  hasSince: boolean;
  notes: string[];
  files: FileSummary[];
  points: Point[];
  /** Whole files can be read and opened, and not just the patch. */
  hasFiles: boolean;
}

/** A line of one of a diff's files. */
export interface Spot {
  file: number;
  side: Side;
  line: number;
}

export const MOST_MATCHES = 1000;

const IMAGE_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  avif: 'image/avif',
  bmp: 'image/bmp',
  ico: 'image/x-icon',
};

export const imageTypeOf = (path: string): string | null =>
  new Map(Object.entries(IMAGE_TYPES)).get(path.slice(path.lastIndexOf('.') + 1).toLowerCase()) ?? null;
