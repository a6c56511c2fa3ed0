// The evidence with which a connected agent's gate opens.
import path from 'node:path';
import { NO_EVIDENCE, queuedCheck, type Evidence } from '../../shared/evidence/evidence';
import { commandsOf, flagsOf, type Observed } from '../../shared/evidence/flags';
import type { Step } from '../../shared/journal';
import type { Assignment } from '../../shared/mission/assignment';
import { DEFAULT_RETRIES } from '../../shared/mission/implied';
import type { AgentRecord } from '../../shared/records';
import { messageOf } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { readGateContent } from '../../state/gate-content';
import { readSteps } from '../../state/journal';
import { checkoutOf } from '../../state/project';
import { savedProjectOf } from '../../state/projects';
import { maskedThroughout } from '../../state/secrets';

export interface DeclaredChecks {
  commands: string[];
  retries: number;
  cwd: string;
}

/** Only the operator's mission or project settings can name a check. Throws if those cannot be read. */
export function declaredChecks(record: AgentRecord, assignment: Assignment | null): DeclaredChecks {
  const stage = assignment?.stages[record.row.stage - 1];
  const cwd = assignment?.folder ?? record.gate?.snapshot?.source?.dir ?? record.owner?.cwd ?? '';
  if (stage) return { commands: stage.run, retries: stage.retries, cwd };
  const project = record.project ? savedProjectOf(record.project) : null;
  if (!project) return { commands: [], retries: 0, cwd };
  // The session may be in another checkout of the project than the one that was saved.
  const [own, saved] = [checkoutOf(cwd), checkoutOf(project.folder)];
  const folder = own && saved ? path.join(own, path.relative(saved, project.folder)) : project.folder;
  return { commands: project.settings.run, retries: DEFAULT_RETRIES, cwd: folder };
}

/** Files tell of every kind of edit. Outside git, only those made with a tool are seen. */
function lastEditOf({ gate }: AgentRecord, steps: Step[]): Observed['lastEdit'] {
  const step = steps.findLast(({ kind, ending }) => kind === 'edit' && ending?.outcome === 'ok');
  const byTool = step ? { at: step.at, file: step.text.replace(/^\S+ /, '') } : null;
  return gate?.snapshot ? gate.lastEdit : byTool;
}

/** `returned`: how often failed checks have sent this stage back since the operator last decided. */
export function observe(
  folder: StateFolder,
  record: AgentRecord,
  assignment: Assignment | null,
  returned: number,
): Evidence {
  let declared: Omit<DeclaredChecks, 'cwd'>;
  try {
    declared = declaredChecks(record, assignment);
  } catch (error) {
    return {
      ...NO_EVIDENCE,
      checks: [{ ...queuedCheck("The project's checks"), state: 'failed', why: messageOf(error) }],
    };
  }
  const evidence = {
    ...NO_EVIDENCE,
    checks: declared.commands.map(queuedCheck),
    retries: Math.max(0, declared.retries - returned),
  };
  if (!record.owner?.caller && !record.conversation) return evidence;
  const steps = readSteps(folder, record);
  const observed = {
    steps,
    stage: record.row.stage,
    account: readGateContent(folder, record.row, record).text,
    lastEdit: lastEditOf(record, steps),
    checks: declared.commands,
  };
  return { ...evidence, ...maskedThroughout({ commands: commandsOf(observed), flags: flagsOf(observed) }) };
}
