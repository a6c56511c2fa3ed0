// All that missions may use of the supervisor.
import type { Runner } from '../../adapters/runner';
import { Troubles } from '../../main/supervisor/troubles';
import type { Assignment } from '../../shared/mission/assignment';
import type { AgentRecord } from '../../shared/records';
import type { Row } from '../../shared/row';
import type { Settings } from '../../shared/settings';
import type { Tracked } from '../../shared/supervision/memory';
import { StateFolder } from '../../state/folder';
import type { History } from '../../state/history';

export interface MissionHost {
  folder: StateFolder;
  problems: Troubles;
  now(): number;
  settings(): Settings;
  apiKey(): string | null;
  /** Throws if the program is not installed. */
  runner(): Runner;
  /** With everything so far saved. */
  history(): History;
  record(agentId: string): AgentRecord | null;
  assignment(agentId: string): Assignment | null;
  /** As last seen. */
  known(agentId: string): Tracked | undefined;
  /** As it stands on disk this instant. Throws if this app does not supervise the folder. */
  current(agentId: string): Tracked | undefined;
  isGone(agentId: string): boolean;
  canContinue(agentId: string): boolean;
  asksPermission(agentId: string): boolean;
  /** Takes away its card and row, and its researcher's. */
  remove(agentId: string): Promise<void>;
  writeRow(agentId: string, row: Row): Promise<void>;
  /** Missions have changed, or have changed files that the supervisor reads. */
  changed(): void;
}
