import type { Card } from '../shared/card';
import { LIMITS } from '../shared/limits';
import { needsPayer } from '../shared/mission/runners';
import { runnerName } from '../shared/runners';
import { budgetWords } from '../shared/review-budget';
import { BACKENDS, BOTH_CAN_PAY, payerName } from '../shared/payer';
import { faultOf, textUpTo } from '../shared/validation';
import { act, oncePayerIsKnown, refOf } from './actions';
import { windowCommands } from './commands';
import { closeDialog } from './dialogs/closing';
import { Continue, RaiseCap } from './dialogs/continue';
import { GrantRule } from './dialogs/grant';
import { keyWords, OTHER_KEYS } from './keyboard';
import { get, noteKey, useApp, useStore } from './store';
import { Field } from './ui/field';
import { Modal } from './ui/modal';
import { useDraft } from './ui/use-draft';
import { usePayer } from './ui/use-payer';
import { useReply } from './ui/use-reply';

function Ask({ card, job }: { card: Card; job: 'review' | 'research' }) {
  const draftKey = `${job}:${noteKey(card.id)}`;
  const [text, setText] = useDraft(draftKey);
  const { reviewer } = useApp((app) => app.settings);
  const [picked, setFile] = useDraft(`file:${draftKey}`);
  const { value: files = [] } = useReply('listOutputs', { agentId: card.id });
  const file = files.includes(picked) ? picked : '';
  const review = job === 'review';
  const label = review ? 'Focus for the reviewer' : 'Question for the researcher';
  const fault = faultOf(label, textUpTo(LIMITS.noteChars), text);
  // The text stays a draft until it has really gone: "Who pays?" can be cancelled, and the gate can refuse.
  async function send(): Promise<void> {
    if (!(await act('ask', { ...refOf(card), kind: job, ask: text, file: file || null }))) return;
    if (get().drafts[draftKey] === text) setText('');
    setFile('');
  }
  const submit = (): void => {
    closeDialog();
    void oncePayerIsKnown(() => void send(), false);
  };
  return (
    <Modal
      title={`${review ? 'Review' : 'Research'} for ${card.id}`}
      onClose={closeDialog}
      submit={`Start ${job}`}
      onSubmit={submit}
      disabled={fault !== null}
    >
      <Field
        label={label}
        fault={fault}
        hint={review ? 'Optional.' : 'Optional. With none, it checks the claims that matter most.'}
      >
        <textarea rows={4} dir="auto" value={text} onChange={({ target }) => setText(target.value)} />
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
          ? `A review takes ${budgetWords()}. The model is sent the output, evidence and images, and any of the project’s files that it asks for`
          : 'The output, without the code, is sent to a model that searches the web'}
        , with likely secrets masked.
        {review && !needsPayer([reviewer]) && ` ${runnerName(reviewer)} reviews.`}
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
      <p>
        {BOTH_CAN_PAY} The one you choose pays for reviews, research and the agents that the app starts. You can change
        it in Settings.
      </p>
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
            {[...OTHER_KEYS, ...windowCommands().flatMap(({ key, name }) => (key ? [[key, name]] : []))].map(
              ([key = '', effect]) => (
                <div key={key}>
                  <dt>
                    <kbd>{keyWords(key)}</kbd>
                  </dt>
                  <dd>{effect}</dd>
                </div>
              ),
            )}
          </dl>
        </Modal>
      );
    default:
      return null;
  }
}
