import { useState } from 'react';
import type { Card } from '../shared/card';
import { BACKENDS, BOTH_CAN_PAY, payerName, payerWords } from '../shared/payer';
import { act, ask } from './actions';
import { closeDialog } from './dialogs/closing';
import { Continue, RaiseCap } from './dialogs/continue';
import { GrantRule } from './dialogs/grant';
import { KEYS } from './keyboard';
import { setDraft, useApp, useStore } from './store';
import { Field } from './ui/field';
import { Modal } from './ui/modal';
import { usePayer } from './ui/use-payer';
import { useReply } from './ui/use-reply';

function Ask({ card, job }: { card: Card; job: 'review' | 'research' }) {
  const draftKey = `${job}:${card.id}`;
  const text = useStore(({ drafts }) => drafts[draftKey] ?? '');
  const payer = useApp((app) => app.payer);
  const [file, setFile] = useState('');
  const { value: files = [] } = useReply('listOutputs', { agentId: card.id });
  const review = job === 'review';
  const submit = (): void => {
    closeDialog();
    setDraft(draftKey, '');
    ask(card, job, text, file || null);
  };
  return (
    <Modal
      title={`${review ? 'Review' : 'Research'} for ${card.id}`}
      onClose={closeDialog}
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
    closeDialog();
    if ((await act('saveSettings', { backend })) && (await act('refreshPayer'))) onChosen();
  }
  return (
    <Modal title="Who pays?" onClose={closeDialog}>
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

export function Dialogs() {
  const dialog = useStore((store) => store.dialog);
  switch (dialog?.kind) {
    case 'ask':
      return <Ask card={dialog.card} job={dialog.job} />;
    case 'payer':
      return <WhoPays onChosen={dialog.onChosen} />;
    case 'continue':
      return <Continue agentId={dialog.agentId} />;
    case 'cap':
      return <RaiseCap agentId={dialog.agentId} />;
    case 'grant':
      return <GrantRule card={dialog.card} requestId={dialog.requestId} />;
    case 'confirm': {
      const submit = (): void => {
        closeDialog();
        dialog.onConfirm();
      };
      return (
        <Modal title={dialog.title} onClose={closeDialog} submit={dialog.label} onSubmit={submit}>
          <p>{dialog.text}</p>
        </Modal>
      );
    }
    case 'keys':
      return (
        <Modal title="Keyboard" onClose={closeDialog} cancel="Close">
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
