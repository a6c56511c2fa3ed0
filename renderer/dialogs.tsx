import { useState } from 'react';
import type { Card } from '../shared/card';
import { BACKENDS, BOTH_CAN_PAY, payerName, payerWords } from '../shared/payer';
import { act, ask } from './actions';
import { call } from './bridge';
import { KEYS } from './keyboard';
import { set, setDraft, useApp, useStore } from './store';
import { Field, FolderInput } from './ui/field';
import { Modal } from './ui/modal';
import { usePayer } from './ui/use-payer';
import { useReply } from './ui/use-reply';

const close = (): void => set({ dialog: null });

function Ask({ card, job }: { card: Card; job: 'review' | 'research' }) {
  const draftKey = `${job}:${card.id}`;
  const text = useStore(({ drafts }) => drafts[draftKey] ?? '');
  const payer = useApp((app) => app.payer);
  const [file, setFile] = useState('');
  const { value: files = [] } = useReply('listOutputs', { agentId: card.id });
  const review = job === 'review';
  const submit = (): void => {
    close();
    setDraft(draftKey, '');
    ask(card, job, text, file || null);
  };
  return (
    <Modal
      title={`${review ? 'Review' : 'Research'} for ${card.id}`}
      onClose={close}
      submit={`Start ${job}`}
      onSubmit={submit}
    >
      <Field
        label={review ? 'Focus for the reviewer' : 'Question for the researcher'}
        hint={review ? 'Optional.' : 'Optional. With none, it checks the claims that matter most.'}
      >
        <textarea rows={4} dir="auto" value={text} onChange={({ target }) => setDraft(draftKey, target.value)} />
      </Field>
      {review && (
        <Field label="Another output file to read">
          <select value={file} onChange={({ target }) => setFile(target.value)}>
            <option value="">None</option>
            {files.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
      <p className="muted">
        {review
          ? 'The output and code are sent to the model'
          : 'The output, without the code, is sent to a model that searches the web'}
        , with likely secrets masked: {payerWords(payer)}.
      </p>
    </Modal>
  );
}

function WhoPays({ onChosen }: { onChosen(): void }) {
  const account = usePayer()?.account;
  async function choose(backend: (typeof BACKENDS)[number]): Promise<void> {
    close();
    if ((await act('saveSettings', { backend })) && (await act('refreshPayer'))) onChosen();
  }
  return (
    <Modal title="Who pays?" onClose={close}>
      <p>{BOTH_CAN_PAY} You are asked once; Settings can change it.</p>
      <div className="buttons">
        {BACKENDS.map((backend) => (
          <button key={backend} type="button" onClick={() => void choose(backend)}>
            Use {payerName(backend, account)}
          </button>
        ))}
      </div>
    </Modal>
  );
}

function Continue({ agentId }: { agentId: string }) {
  const { value, error } = useReply('describeContinuation', { agentId });
  const payer = useApp((app) => app.payer);
  const quiet = useStore(({ cards }) => cards.get(agentId)?.state === 'quiet');
  const [typed, setTyped] = useState<string | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const workspace = typed ?? value?.workspace ?? '';
  const backend = value?.backend ?? (payer?.kind === 'ready' ? payer.backend : null);
  const submit = (): void => {
    if (backend)
      call('continueAgent', { agentId, workspace, backend }).then(close, ({ message }: Error) => setFailure(message));
  };
  return (
    <Modal
      title={`Continue ${agentId}`}
      onClose={close}
      submit="Start worker"
      onSubmit={submit}
      disabled={!backend || !workspace}
      error={failure ?? error}
    >
      <p>
        A fresh worker takes over this row, with its last outputs.
        {value?.inMission === false && ' Every remaining stage will be a gate.'}
      </p>
      {quiet && (
        <p className="warning">⚠ It may only be slow. Close its terminal first, or two agents will do the same work.</p>
      )}
      {value?.inMission ? (
        <p>
          Workspace: <code>{workspace}</code>
        </p>
      ) : (
        <FolderInput label="Workspace" value={workspace} onChange={setTyped} />
      )}
      <p>
        {backend
          ? `Paid by ${payerName(backend, value?.paidBy ?? payer?.account)}.`
          : payer?.kind === 'none' && payer.help}
      </p>
    </Modal>
  );
}

export function Dialogs() {
  const dialog = useStore((store) => store.dialog);
  switch (dialog?.kind) {
    case 'ask':
      return <Ask card={dialog.card} job={dialog.job} />;
    case 'payer':
      return <WhoPays onChosen={dialog.onChosen} />;
    case 'continue':
      return <Continue agentId={dialog.agentId} />;
    case 'confirm': {
      const submit = (): void => {
        close();
        dialog.onConfirm();
      };
      return (
        <Modal title={dialog.title} onClose={close} submit={dialog.label} onSubmit={submit}>
          <p>{dialog.text}</p>
        </Modal>
      );
    }
    case 'keys':
      return (
        <Modal title="Keyboard" onClose={close} cancel="Close">
          <dl className="keys">
            {KEYS.map(([key, effect]) => (
              <div key={key}>
                <dt>
                  <kbd>{key}</kbd>
                </dt>
                <dd>{effect}</dd>
              </div>
            ))}
          </dl>
        </Modal>
      );
    default:
      return null;
  }
}
