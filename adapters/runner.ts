// What the supervisor needs from a kind of agent program.
import type { Mission } from '../shared/mission/schema';
import type { Account } from '../shared/payer';
import type { ConnectionState } from '../shared/runners';

export interface WorkerSpec {
  agentId: string;
  /** Its first message. */
  brief: string;
  /** The conversation to go on with, or with a copy of. The worker has then started as its agent already. */
  resume: {
    session: string;
    copy: boolean;
    /** The brief, should it turn out to be lost. */ otherwise(): string;
  } | null;
  cwd: string;
  /** Other folders that it may read without asking. */
  alsoReads: string[];
  stateDir: string;
  /** Finds its processes again, even after the app has been killed. */
  mark: string;
  model: string | undefined;
  /** What its earlier workers cost. */
  spentUsd: number;
  /** What is left of its cap. */
  budgetUsd: number | undefined;
  permissionMode: NonNullable<Mission['permission_mode']>;
  allow: string[];
  /** Null when the program's own login pays. */
  apiKey: string | null;
  /** What the operator was told will pay, when that is not our key. */
  account: Account | null;
  onActivity(text: string): void;
  /** What holds it up, or null once it moves again. */
  onDelay(text: string | null): void;
  /** This worker's total so far. */
  onCost(usd: number): void;
}

export interface WorkerEnd {
  /**
   * `idle`: it ended its turn. `rested`: the app ended it at its gate. `limit`: a usage limit or an empty balance, which
   * would end every other worker too.
   */
  kind: 'idle' | 'rested' | 'cap' | 'limit' | 'other-payer' | 'failed';
  /** For an idle worker, its last words. */
  cause: string;
  /** The account that would have paid in place of the promised one. */
  otherPayer?: Account;
}

export interface Worker {
  /** Settles when the whole process tree is gone. */
  ended: Promise<WorkerEnd>;
  stop(): void;
  /** Begins a turn in a worker that is idle, but kept alive by work in the background. False if it is not. */
  wake(text: string): boolean;
  /** Nothing would be lost if it were ended now: it has no work in the background, and can be resumed. */
  mayRest(): boolean;
}

export interface Runner {
  /** What it pays with when it is not given our key. */
  findAccount(): Promise<Account | null>;
  /** That conversation is its own, and is not known to be lost. */
  canResume(session: string): boolean;
  startWorker(spec: WorkerSpec): Worker;
}

/** Our tools and hooks in the sessions that the user starts. Each change answers with a sentence for the operator. */
export interface Connection {
  state(): Promise<ConnectionState>;
  /** Throws if the program is too old to be supervised. */
  checkVersion?(): Promise<void>;
  connect(): Promise<string>;
  disconnect(): Promise<string>;
  /** After an upgrade or a move, points an existing connection at this copy of the app. */
  followThisCopy(): void;
}
