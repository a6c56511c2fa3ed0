// What the window is told about an agent.
import type { Files } from './attachments';
import type { CodeSummary } from './diff/views';
import type { Check, Evidence, Flag } from './evidence/evidence';
import type { Grant } from './grants';
import type { Note } from './notes';
import type { Decision } from './records';
import type { Domain, ErrorCode } from './row';
import type { StageOutput } from './stage-output';
import type { Need } from './supervision/needs';
import type { ToolCall } from './tool-call';
import type { Findings, Review, Verdict } from './verdict';

export const ANSWERS = ['proceed', 'redo', 'override', 'send-back', 'stop'] as const;
export type Answer = (typeof ANSWERS)[number];

/** Binds a click to the gate and the output that were drawn. */
export interface GateRef {
  agentId: string;
  gateId: string;
  hash: string;
}

export type CardState =
  | 'needs-you'
  | 'sent'
  | 'starting'
  | 'working'
  | 'checking'
  | 'waiting'
  | 'queued'
  | 'quiet'
  | 'gone'
  | 'paused'
  | 'error'
  | 'stopped'
  | 'done';

/**
 * `awaited`: its mission will give it a worker when that is resumed. `queued`: it waits for one of the mission's places.
 * `resting`: it has no process, and goes on when the operator answers. `paused`: the operator has paused this one agent.
 */
export type WorkerState = 'none' | 'awaited' | 'queued' | 'running' | 'resting' | 'paused';

export interface GateView {
  id: string;
  hash: string;
  answers: Answer[];
  verdict: Verdict | null;
  /** The start of the verdict's notes, or else of the stage summary. */
  gist: string;
  hasFindings: boolean;
  /** Null at a gate without code. */
  code: CodeSummary | 'reading' | null;
  attachments: number;
  checks: Pick<Check, 'command' | 'state'>[];
  flags: Flag[];
  /** A failed check sent it back, and not the operator. */
  returned: boolean;
  job: { kind: 'review' | 'research'; ask: string; file: string | null; queued: boolean; error: string | null } | null;
  sent: Decision['action'] | null;
  /** Why a decision has not reached a file agent yet. */
  holdUp: string | null;
  canResend: boolean;
}

export interface RequestView {
  id: string;
  tool: string;
  gist: string;
  /** The card shows all of the request, so it can be allowed from there. */
  whole: boolean;
  answerable: boolean;
  /** A rule could cover it. */
  repeatable: boolean;
  asks: 'permission' | 'question' | 'plan';
}

export interface Card {
  id: string;
  /** Cards are drawn in this order, which never changes. */
  order: number;
  /** Changes whenever what the reading pane shows for it may have. */
  revision: number;
  domain: Domain;
  role: string;
  task: string;
  stageLabel: string;
  stage: number;
  totalStages: number;
  progress: number;
  state: CardState;
  /** When the wait or the quiet began. */
  since: number | null;
  contextPct: number;
  contextMeasured: boolean;
  tokens: number | null;
  tool: string | null;
  error: string | null;
  errorCode: ErrorCode | null;
  parent: string | null;
  connected: boolean;
  /** The name of its program, if that is known. */
  runner: string | null;
  /** Its gate holds without its help. Otherwise the gate is cooperative. */
  enforced: boolean;
  demo: boolean;
  project: string | null;
  mission: string | null;
  missionId: string | null;
  /** Why it stopped moving, other than a gate or a permission request. */
  need: Need | null;
  warnings: string[];
  canCatchUp: boolean;
  gate: GateView | null;
  requests: RequestView[];
  received: Decision['action'] | null;
  canStop: boolean;
  canDismiss: boolean;
  canContinue: boolean;
  canReopen: boolean;
  canMessage: boolean;
  worker: WorkerState;
  /** How many messages it has yet to hear. */
  unheard: number;
  /** When it last said or did something. */
  activeAt: number | null;
}

/** A text for the reading pane, or why there is none. `aroundWork`, joined with the work, is the exact file. */
export type StageContent =
  { output: StageOutput; aroundWork: string[]; files: Files; hasCode: boolean } | { problem: string };

export interface PaneContent {
  /** The gate's hash as of when this was read; null away from a gate. */
  hash: string | null;
  stage: number;
  work: StageContent;
  check: string;
  review: Review | null;
  findings: Findings[];
  evidence: Evidence | null;
  /** The notes that sent this stage back. */
  sentBack: string | null;
  /** `rules` would allow it and its likes. */
  requests: { id: string; call: ToolCall; rules: string[] }[];
  messages: Note[];
  grants: Grant[];
}

export interface Problem {
  id: string;
  text: string;
  action?: 'repair' | 'take-over' | 'clear';
}

export interface CardChanges {
  cards: Card[];
  removed: string[];
}
