// The mission in the form. It stays until it is launched or discarded.
import { typedLines, unlessEmpty } from '../../shared/as-typed';
import type { MissionFile } from '../../shared/ipc';
import type { Mission } from '../../shared/mission/schema';
import { confirm } from '../actions';
import { formDraft } from '../drafts';

/** Values as typed. The main process reads them with the same leniency as a mission file. */
export interface StageDraft {
  label: string;
  gate?: boolean;
  check?: string;
  run?: string | string[];
  retries?: string | number;
  after?: string[];
  /** Gate was unticked. The check and commands stay in the form, and are left out of the mission. */
  unticked?: boolean;
}

export interface WorkerDraft {
  runner?: string;
  model?: string;
  budget_usd?: string | number;
  worktree?: boolean;
}

export interface AgentDraft extends WorkerDraft {
  id: string;
  domain: string;
  role?: string;
  task: string;
  stages: StageDraft[];
  after?: string[];
  owns?: string[];
}

export interface MissionDraft
  extends WorkerDraft, Pick<Mission, 'name' | 'goal' | 'workspace' | 'permission_mode' | 'allow' | 'setup'> {
  parallel?: string | number;
  agents: AgentDraft[];
}

export interface Form {
  mission: MissionDraft;
  file: MissionFile | null;
  /** Off while the operator is looking at the running missions. */
  open: boolean;
  /** It holds something that is in no file. */
  edited: boolean;
  /** On how its file was read. */
  notes: string[];
}

export const missionForm = formDraft<Form>('mission');

export function changeForm(change: Partial<Form>): void {
  const form = missionForm.read();
  if (form) missionForm.write({ ...form, ...change });
}

export function openForm(mission: MissionDraft, file: MissionFile | null = null, notes: string[] = []): void {
  const open = (): void => missionForm.write({ mission, file, open: true, edited: false, notes });
  if (missionForm.read()?.edited)
    confirm(
      'Replace your draft?',
      'The mission that you were writing has changes that are not saved.',
      'Replace draft',
      open,
    );
  else open();
}

export const isGate = ({ gate, check, run, unticked }: StageDraft): boolean =>
  !unticked && Boolean(gate || check?.trim() || typedLines(run).length);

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

/** It has a check or commands that a saved file would not. */
export const holdsUnused = (stage: StageDraft): boolean =>
  Boolean(stage.unticked) && isGate({ ...stage, unticked: false });

export const hasUnticked = ({ agents }: MissionDraft): boolean => agents.some(({ stages }) => stages.some(holdsUnused));

const filled = (list: string[] | undefined): string[] | undefined => unlessEmpty(typedLines(list));
const commands = (value: string | string[] | undefined) => (typeof value === 'string' ? value : filled(value));

function tidyStage({ unticked, ...stage }: StageDraft): StageDraft {
  const after = filled(stage.after);
  return unticked ? { label: stage.label, after } : { ...stage, run: commands(stage.run), after };
}

/** The mission that the form stands for. */
export function tidy(mission: MissionDraft): MissionDraft {
  const agents = mission.agents.map((agent) => ({
    ...agent,
    stages: agent.stages.map(tidyStage),
    after: filled(agent.after),
    owns: filled(agent.owns),
  }));
  const tidied = { ...mission, allow: filled(mission.allow), setup: commands(mission.setup), agents };
  return JSON.parse(JSON.stringify(tidied)) as MissionDraft;
}
