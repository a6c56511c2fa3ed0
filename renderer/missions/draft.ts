// The mission in the form. It outlives a visit to another view.
import { create } from 'zustand';
import type { MissionFile } from '../../shared/ipc';
import type { Mission } from '../../shared/mission/schema';

/** Values as typed. The main process reads them with the same leniency as a mission file. */
export interface StageDraft {
  label: string;
  gate?: boolean;
  check?: string;
}

export interface WorkerDraft {
  model?: string;
  budget_usd?: string | number;
  worktree?: boolean;
}

export interface AgentDraft extends WorkerDraft {
  id: string;
  domain: string;
  task: string;
  stages: StageDraft[];
  after?: string[];
  owns?: string[];
}

export interface MissionDraft
  extends WorkerDraft, Pick<Mission, 'name' | 'workspace' | 'permission_mode' | 'allow' | 'setup'> {
  parallel?: string | number;
  agents: AgentDraft[];
}

export const useDraft = create<{ mission: MissionDraft | null; file: MissionFile | null }>(() => ({
  mission: null,
  file: null,
}));

export function blankAgent(others: AgentDraft[]): AgentDraft {
  const idFor = (number: number): string => `AGENT-${String(number).padStart(2, '0')}`;
  let number = 1;
  while (others.some(({ id }) => id === idFor(number))) number++;
  return {
    id: idFor(number),
    domain: others.at(-1)?.domain ?? 'software-eng',
    task: '',
    stages: [{ label: '', gate: true }],
  };
}

/** Without the blank lines that a list has while it is being typed. */
export function tidy(mission: MissionDraft): MissionDraft {
  const filled = (list: string[] | undefined): string[] | undefined => {
    const items = list?.filter((item) => item.trim());
    return items?.length ? items : undefined;
  };
  const agents = mission.agents.map((agent) => ({ ...agent, after: filled(agent.after), owns: filled(agent.owns) }));
  return JSON.parse(
    JSON.stringify({ ...mission, allow: filled(mission.allow), setup: filled([mission.setup ?? []].flat()), agents }),
  ) as MissionDraft;
}
