// What the window is told about missions.
import type { Account, BackendName } from '../payer';
import type { Checked } from './landing';
import type { Obstacle } from './obstacles';

export type MemberState =
  'blocked' | 'queued' | 'preparing' | 'manual' | 'working' | 'needs-you' | 'at-gate' | 'paused' | 'halted' | 'done';

export interface MemberView {
  agentId: string;
  role: string;
  task: string;
  state: MemberState;
  /** It waits at a permission prompt. */
  asking: boolean;
  stage: number;
  totalStages: number;
  /** `before` is the stage of its own that comes after that work. */
  after: { agentId: string; stage: number | null; before: number; met: boolean }[];
  /** The agents whose work has been approved anew since it was given that. */
  behind: string[];
  catchingUp: boolean;
  /** Approved work could not be brought in, and trying again may help. */
  canRetry: boolean;
  costUsd: number;
  /** Not every runner tells its cost. */
  costKnown: boolean;
  /** What holds its worker up. */
  note: string | null;
  error: string | null;
}

export interface ObstacleView extends Pick<Obstacle, 'target' | 'pushTo' | 'onto' | 'others' | 'failed'> {
  agentId: string;
  text: string;
  complaint: string | null;
  blocks: string[];
  /** `resolving`: its agent has been reopened on it. `unfinished`: that must wait until the agent is complete. */
  state: 'open' | 'resolving' | 'unfinished';
  /** Holds the approved work as one commit, for resolving it by hand. */
  branch: string;
}

export interface MissionView {
  id: string;
  name: string;
  workspace: string;
  workspaceMissing: boolean;
  isTask: boolean;
  backend: BackendName | null;
  paidBy: Account | null;
  state: 'running' | 'paused' | 'archiving';
  notice: string | null;
  pullRequest: string | null;
  checked: Checked | null;
  hasApprovedCode: boolean;
  members: MemberView[];
  obstacles: ObstacleView[];
}

export interface ArchiveView {
  /** Its folder's name under archive/. */
  id: string;
  name: string;
  workspace: string;
  startedAt: number;
  /** Worktrees that are still on disk. */
  worktrees: { agentId: string; dir: string; why: string }[];
  /** Branches that were made for approved work that had not landed. */
  branches: string[];
}
