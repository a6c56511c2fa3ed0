// The contract between the window and the main process. A verb missing on either side fails to compile.
import * as z from 'zod/mini';
import { copySchema } from './attachments';
import { ANSWERS, type Card, type PaneContent, type Problem, type StageContent } from './card';
import { DIFF_REQUESTS, type DiffReplies } from './diff/requests';
import { type HistoryPage, KINDS } from './history';
import type { Verb } from './ipc-names';
import type { Step } from './journal';
import { LIMITS } from './limits';
import { landingChoiceSchema, landingOrderSchema, type LandingPreview } from './mission/landing';
import type { Fault, Mission } from './mission/schema';
import { taskPlaceSchema, taskSchema } from './mission/task';
import type { ArchiveView, MissionView } from './mission/views';
import { BACKENDS, type Account, type BackendName, type KeySource, type Payer } from './payer';
import type { Project, ProjectSettings } from './projects';
import { tokenSchema } from './records';
import type { ConnectionState } from './runners';
import type { SessionView } from './sessions';
import { apiKeySchema, settingsSchema, type Settings } from './settings';
import { REMOVABLE, type Stored } from './storage';
import type { Timeline } from './timeline';
import { between, textUpTo } from './validation';

const ofRunner = z.object({ runner: z.string() });
const nothing = z.undefined();
const agentId = textUpTo(200);
const hash = textUpTo(100);
const note = textUpTo(LIMITS.noteChars).check(z.trim());
const agent = z.object({ agentId });
const gate = { agentId, gateId: tokenSchema, hash };
const mission = z.object({ missionId: tokenSchema });
const member = z.object({ missionId: tokenSchema, agentId });
const folder = z.object({ folder: textUpTo(4096) });
const search = { query: textUpTo(500), deep: z.boolean(), kind: z.optional(z.enum(KINDS)) };
const archive = { archiveId: textUpTo(255) };
/** `fileId` stands for a file that the operator picked; the window never names a path to read or write. */
const draft = { mission: z.unknown(), fileId: z.nullable(tokenSchema) };

export const REQUESTS = {
  subscribe: nothing,
  answer: z.object({ ...gate, answer: z.enum(ANSWERS), note }),
  ask: z.object({
    ...gate,
    kind: z.enum(['review', 'research']),
    ask: note,
    file: z.nullable(z.string().check(z.regex(/^[^\\/]{1,255}$/))),
  }),
  cancelJob: z.object(gate),
  cancelChecks: z.object(gate),
  rerunChecks: z.object(gate),
  readCheckLog: z.object({ agentId, log: z.string().check(z.regex(/^log-[\w-]{1,80}$/)) }),
  resend: z.object(gate),
  answerRequest: z.object({
    agentId,
    requestId: tokenSchema,
    allow: z.boolean(),
    note,
    choices: z.optional(z.array(note)),
    /** The rules are as the operator left them, one a line. */
    grant: z.optional(z.object({ scope: z.enum(['mission', 'agent']), rules: note })),
  }),
  revokeGrant: z.object({ agentId, grantId: tokenSchema }),
  sendMessage: z.object({ agentId, text: note }),
  takeBackMessage: z.object({ agentId, noteId: tokenSchema }),
  readActivity: agent,
  stop: z.object({ agentId, note }),
  dismiss: z.object({ agentId, gateId: z.nullable(tokenSchema) }),
  readPane: agent,
  readStage: z.object({ agentId, stage: between(1, LIMITS.stages) }),
  readRedoDiff: agent,
  ...DIFF_REQUESTS,
  readAttachment: z.extend(copySchema, { from: z.int().check(z.gte(0)) }),
  showAttachment: copySchema,
  listOutputs: agent,
  solveProblem: z.object({ id: textUpTo(500) }),
  searchHistory: z.object({ ...search, cursor: z.nullable(z.int().check(z.gte(0))) }),
  readHistoryContent: z.object({ hash }),
  readTimeline: z.object({ since: z.number() }),
  exportHistory: z.object({ ...search, format: z.enum(['md', 'json']) }),
  saveSettings: z.partial(settingsSchema),
  saveKey: z.object({ key: apiKeySchema }),
  testReviewer: nothing,
  refreshPayer: nothing,
  connect: ofRunner,
  disconnect: ofRunner,
  readConnection: ofRunner,
  installCommand: nothing,
  setDemo: z.object({ running: z.boolean() }),
  openMission: nothing,
  checkMission: z.object(draft),
  saveMission: z.object(draft),
  describeLaunch: z.object(draft),
  launchMission: z.object({ ...draft, backend: z.nullable(z.enum(BACKENDS)) }),
  listProjects: nothing,
  readProject: folder,
  saveProject: taskPlaceSchema,
  forgetProject: z.object({ root: textUpTo(4096) }),
  describeTask: folder,
  startTask: z.extend(taskSchema, { backend: z.enum(BACKENDS) }),
  readDrafts: nothing,
  saveDraft: z.object({ key: z.string(), text: z.string() }),
  pickFolder: nothing,
  pauseMission: mission,
  resumeMission: mission,
  stopPreparing: agent,
  findWorkspace: mission,
  previewLanding: landingChoiceSchema,
  land: z.extend(landingOrderSchema, { putAway: z.optional(z.boolean()) }),
  cancelLanding: mission,
  askToResolve: member,
  bringUpToDate: member,
  settleByHand: member,
  archiveMission: mission,
  listArchives: nothing,
  openArchive: z.object(archive),
  reuseArchive: z.object(archive),
  removeWorktree: z.object({ ...archive, agentId }),
  copyBrief: agent,
  readActivityLog: agent,
  describeContinuation: agent,
  /** Also reopens. With no back end it goes on in its terminal. */
  continueAgent: z.object({
    agentId,
    workspace: textUpTo(4096),
    backend: z.nullable(z.enum(BACKENDS)),
    note,
    fresh: z.boolean(),
  }),
  pauseAgent: agent,
  resumeAgent: agent,
  raiseCap: z.object({ agentId, usd: z.number().check(z.gt(0)) }),
  openLink: z.object({ url: textUpTo(8192) }),
  openLogs: nothing,
  readStorage: nothing,
  freeSpace: z.object({ kind: z.enum(REMOVABLE), days: z.int().check(z.gte(1)) }),
  openStateFolder: nothing,
  quit: nothing,
} satisfies Record<Verb, z.ZodMiniType>;

export interface MissionFile {
  fileId: string;
  name: string;
}

/** How an agent that has stopped or finished would go on. */
export interface Continuation {
  workspace: string;
  runner: string;
  inMission: boolean;
  backend: BackendName | null;
  paidBy: Account | null;
  /** Where its own conversation can be taken up. */
  resumes: 'terminal' | 'worker' | null;
  spentUsd: number;
  capUsd: number | null;
}

interface Replies extends DiffReplies {
  readPane: PaneContent;
  readStage: StageContent;
  readRedoDiff: string;
  readAttachment: Uint8Array<ArrayBuffer>;
  listOutputs: string[];
  searchHistory: HistoryPage;
  readHistoryContent: StageContent;
  readTimeline: Timeline;
  /** A sentence for the operator, or null if they cancelled. */
  exportHistory: string | null;
  testReviewer: string;
  connect: string;
  disconnect: string;
  readConnection: ConnectionState;
  installCommand: string;
  openMission: (MissionFile & { mission: Mission; faults: Fault[]; notes: string[] }) | null;
  checkMission: { workspace: string | null; faults: Fault[]; notes: string[] };
  saveMission: (MissionFile & { workspace: string }) | null;
  listProjects: Pick<Project, 'root' | 'folder'>[];
  /** `root` is null for a project that is not remembered. */
  readProject: { root: string | null; settings: ProjectSettings; problem: string | null };
  describeTask: { inPlace: string | null; notes: string[] };
  /** The mission's id. */
  startTask: string;
  readDrafts: Record<string, string>;
  pickFolder: string | null;
  describeLaunch: string[];
  previewLanding: LandingPreview;
  land: string;
  settleByHand: string;
  listArchives: ArchiveView[];
  reuseArchive: Mission;
  removeWorktree: string;
  archiveMission: string;
  readActivityLog: string;
  readActivity: Step[];
  /** Null if there is no such log. */
  readCheckLog: string | null;
  readStorage: Stored;
  freeSpace: string;
  describeContinuation: Continuation;
}

export type Request<V extends Verb> = z.infer<(typeof REQUESTS)[V]>;
export type Reply<V extends Verb> = V extends keyof Replies ? Replies[V] : void;

/** A thrown error loses its shape across IPC, so failures travel as values. */
export type Result<T> = { ok: true; value: T } | { ok: false; error: string };

export type Handlers = { [V in Verb]: (request: Request<V>) => Reply<V> | Promise<Reply<V>> };

export type View = 'agents' | 'missions' | 'history' | 'settings';

export interface AppState {
  settings: Settings;
  stateDir: string;
  /** Says what outranks the saved state folder, if anything does. */
  stateDirFixedBy: string | null;
  keySource: KeySource;
  payer: Payer | null;
  problems: Problem[];
  missions: MissionView[];
  sessions: SessionView[];
  demo: boolean;
}

/** Only what changed. The first push after `subscribe` has everything, and `replace` set. */
export interface Push {
  replace?: boolean;
  cards?: Card[];
  removed?: string[];
  app?: AppState;
  show?: Destination;
}

export interface Destination {
  view: View;
  agentId?: string;
  newTask?: boolean;
}

export type Bridge = { [V in Verb]: (request: Request<V>) => Promise<Result<Reply<V>>> } & {
  onPush(listener: (push: Push) => void): void;
};
