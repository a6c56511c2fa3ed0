// Sets an agent going again: Continue, Retry, Reopen, and a higher cap.
import { useState } from 'react';
import { typedNumber } from '../../shared/as-typed';
import type { Continuation } from '../../shared/ipc';
import { LIMITS } from '../../shared/limits';
import { payerFor, payersOf, runnerOf } from '../../shared/mission/runners';
import { dollars } from '../../shared/text';
import { faultOf, textUpTo } from '../../shared/validation';
import { call } from '../bridge';
import { noteKey, setDraft, useApp, useStore } from '../store';
import { Field, FolderInput, Toggle } from '../ui/field';
import { Modal } from '../ui/modal';
import { useDraft } from '../ui/use-draft';
import { useReply } from '../ui/use-reply';
import { closeDialog, useSubmit } from './closing';

const HOW: Record<NonNullable<Continuation['resumes']> | 'fresh', string> = {
  terminal: 'It goes on in its own terminal.',
  worker: 'It takes up its own conversation where that ended.',
  fresh: 'A fresh worker takes over, with its outputs and your notes so far.',
};

export function Continue({ agentId }: { agentId: string }) {
  const { value, error } = useReply('describeContinuation', { agentId });
  const runners = [runnerOf(value ?? {})];
  const payer = payerFor(
    runners,
    useApp((app) => app.payer),
  );
  const state = useStore(({ cards }) => cards.get(agentId)?.state);
  const note = useStore(({ drafts }) => drafts[noteKey(agentId)] ?? '');
  const [reopens] = useState(state === 'done');
  const [workspace, setTyped] = useDraft(`workspace:${noteKey(agentId)}`, value?.workspace);
  const [fresh, setFresh] = useState(false);
  const how = (!fresh && value?.resumes) || 'fresh';
  const label = reopens ? 'What is still to do' : 'Note for the agent';
  const fault = faultOf(label, textUpTo(LIMITS.noteChars), note);
  const backend = how === 'terminal' ? null : (value?.backend ?? (payer?.kind === 'ready' ? payer.backend : null));
  const [submit, failure] = useSubmit(async () => {
    await call('continueAgent', { agentId, workspace, backend, note, fresh });
    setDraft(noteKey(agentId), '');
  });
  return (
    <Modal
      title={`${reopens ? 'Reopen' : 'Continue'} ${agentId}`}
      onClose={closeDialog}
      submit={reopens ? 'Reopen' : how === 'terminal' ? 'Continue' : 'Start worker'}
      onSubmit={submit}
      disabled={fault !== null || (how !== 'terminal' && (!backend || !workspace))}
      error={failure ?? error}
    >
      <Field label={label} fault={fault} hint={reopens ? 'It comes back at a gate.' : 'Optional.'}>
        <textarea
          rows={3}
          dir="auto"
          value={note}
          onChange={({ target }) => setDraft(noteKey(agentId), target.value)}
        />
      </Field>
      <p>
        {value && HOW[how]}
        {value?.inMission === false && how !== 'terminal' && ' Every remaining stage will be a gate.'}
      </p>
      {value?.resumes && <Toggle label="Use a fresh worker instead" checked={fresh} onChange={setFresh} />}
      {state === 'quiet' && (
        <p className="warning">⚠ It may only be slow. Close its terminal first, or two agents will do the same work.</p>
      )}
      {value?.inMission === false && how !== 'terminal' && (
        <FolderInput label="Workspace" value={workspace} onChange={setTyped} />
      )}
      {how !== 'terminal' && !(backend && value?.inMission) && (
        <p className="muted">
          {backend
            ? `Paid by ${payersOf(runners, backend, value?.paidBy ?? payer?.account)}.`
            : payer?.kind === 'none' && payer.help}
        </p>
      )}
    </Modal>
  );
}

export function RaiseCap({ agentId }: { agentId: string }) {
  const { value, error } = useReply('describeContinuation', { agentId });
  const suggested = value ? (value.spentUsd + (value.capUsd ?? 0)).toFixed(2) : '';
  const [text, setTyped] = useDraft(`cap:${noteKey(agentId)}:${value?.capUsd}`, suggested);
  const usd = Number(typedNumber(text, '$'));
  const valid = usd > 0 && usd < Infinity;
  const fault = text && !valid ? 'New cap must be an amount, such as 5 or 2.50.' : null;
  const [submit, failure] = useSubmit(() => call('raiseCap', { agentId, usd }));
  return (
    <Modal
      title={`Raise the cap of ${agentId}`}
      onClose={closeDialog}
      submit="Raise and go on"
      disabled={!valid}
      onSubmit={submit}
      error={failure ?? error}
    >
      <p>{value && `It has spent ${dollars(value.spentUsd)}, and its cap is ${dollars(value.capUsd ?? 0)}.`}</p>
      <Field fault={fault} label="New cap, in US dollars" hint="What it has spent so far counts towards it.">
        <input inputMode="decimal" value={text} onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </Modal>
  );
}
