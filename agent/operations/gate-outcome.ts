import { unheard } from '../../shared/notes';
import type { AgentRecord, Decision } from '../../shared/records';
import { findingsText, type Verdict } from '../../shared/verdict';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { outcomeOf, stoppedMessage, type Outcome } from './context';

export interface GateOutcome extends Outcome {
  action: 'advance' | 'redo' | 'complete' | 'stop' | 'waiting';
  note: string | null;
  verdict: Verdict | null;
  verdict_notes: string | null;
  findings: string | null;
  app_running: boolean;
}

function instruction(
  record: AgentRecord,
  decision: Decision | null,
  appRunning: boolean,
): [GateOutcome['action'], string] {
  const { agent_id: id, stage, total_stages: total, status, stage_label: label, error_msg: error } = record.row;
  if (record.stopped) return ['stop', stoppedMessage(id)];
  if (status === 'error') return ['stop', `${error}. This is not an approval. Do no more work, and end your turn.`];
  if (!decision && unheard(record).length) {
    const next = 'then call gate again, with no output. Your other tools stay held until the operator decides.';
    return ['waiting', `No decision yet; this is not an approval. Answer the message below in words, ${next}`];
  }
  if (!decision) {
    const closed = appRunning ? '' : ' The Command Center is closed.';
    return [
      'waiting',
      `No decision yet; this is not an approval.${closed} Call gate again, with no output, to keep waiting.`,
    ];
  }
  if (status === 'complete') return ['complete', 'Approved. All stages are complete; there is no need to call done.'];
  if (decision.action === 'advance') return ['advance', `Approved. Work on stage ${stage} of ${total}: ${label}.`];
  const how = decision.review?.verdict === 'REJECT' ? 'with a different approach' : 'to meet the notes';
  return ['redo', `Not approved. Do stage ${stage} again ${how}, then call gate with the new output.`];
}

export function gateOutcome(folder: StateFolder, record: AgentRecord, decision: Decision | null): GateOutcome {
  const appRunning = runningApp(folder) !== null;
  const [action, message] = instruction(record, decision, appRunning);
  return {
    action,
    ...outcomeOf(record, message),
    note: [decision?.note, decision?.failures].filter(Boolean).join('\n\n') || null,
    verdict: decision?.review?.verdict ?? null,
    verdict_notes: decision?.review?.notes ?? null,
    findings: findingsText(decision?.findings ?? []) || null,
    app_running: appRunning,
  };
}
