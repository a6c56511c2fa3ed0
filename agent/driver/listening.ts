// Hears what a driven program does within a turn. The hooks judge it, as they do any session's events.
import type { Conversation, DriverOrder, DriverReport, Listener } from '../../adapters/conversation';
import { covering } from '../../shared/grants';
import { clip, oneLine } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import { askedIn } from '../../state/asked';
import { readRecord } from '../../state/records';
import type { Hooks } from '../hooks/hooks';
import { journalWords } from '../hooks/journal';
import { Meter } from '../hooks/meter';

interface Parts {
  order: DriverOrder;
  hooks: Hooks;
  conversation: Conversation;
  report(line: DriverReport): void;
  /** A call began or ended. */
  onCall(): void;
}

export function listenerFor({ order, hooks, conversation, report, onCall }: Parts): Listener {
  const { agentId, cwd, allow, permissionMode } = order;
  const rules = permissionMode === 'acceptEdits' ? [...allow, 'Edit(**)'] : allow;
  const meter = new Meter(hooks.folder, conversation.protocol);
  const record = () => readRecord(hooks.folder, agentId);
  return {
    async onEvent(event, cancel) {
      const { kind, call, ended } = event;
      if (kind === 'permission' && covering(rules, askedIn(cwd, cwd, call))) return { kind: 'permit', choices: [] };
      if (kind !== 'permission') onCall();
      if (kind === 'before-call') report({ activity: `> ${describeCall(call)}` });
      if (ended?.outcome === 'failed') report({ activity: `! ${clip(oneLine(ended.output), 500) || 'It failed.'}` });
      return hooks.handle(event, cancel);
    },
    onWords(text) {
      report({ activity: clip(oneLine(text), 1000) });
      const own = record();
      if (own) journalWords(hooks.folder, own, text);
    },
    onUsage({ usd }) {
      if (usd !== null) report({ usd });
      const own = record();
      if (own) meter.soon(conversation.event('other'), own);
    },
  };
}
