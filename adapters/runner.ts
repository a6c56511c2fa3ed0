// What the supervisor needs from a kind of agent program.
import type { Mission } from '../shared/mission/schema';

export interface WorkerSpec {
  agentId: string;
  brief: string;
  cwd: string;
  stateDir: string;
  /** Finds its processes again, even after the app has been killed. */
  mark: string;
  model: string | undefined;
  /** What is left of its cap. */
  budgetUsd: number | undefined;
  permissionMode: NonNullable<Mission['permission_mode']>;
  allow: string[];
  /** Null when the program's own login pays. */
  apiKey: string | null;
  onActivity(text: string): void;
  /** This worker's total so far. */
  onCost(usd: number): void;
}

export interface Worker {
  /** Settles when the whole process tree is gone, with why it ended. */
  ended: Promise<string>;
  stop(): Promise<string>;
}

export interface Runner {
  startWorker(spec: WorkerSpec): Worker;
}
