import { useRef, useState, type KeyboardEvent } from 'react';
import { paidWords, payerFor, runnerOf } from '../../shared/mission/runners';
import { folderName, messageOf } from '../../shared/text';
import { toast } from '../actions';
import { call } from '../bridge';
import { followTask, get, openNewTask, set, setDraft, TASK_DRAFT, useStore } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Field, FolderInput, Toggle, typed } from '../ui/field';
import { Modal } from '../ui/modal';
import { RunnerField } from '../ui/runner-field';
import { usePayer } from '../ui/use-payer';
import { useReply } from '../ui/use-reply';
import { choose, draft, settingsFor } from './choices';
import { ProjectFields, ProjectSummary } from './project-fields';

const close = (): void => set({ dialog: null });

/** Asks for what it needs itself, so that Enter works before the dialog has drawn everything. */
async function start(shownFolder: string): Promise<void> {
  const [text = '', choices] = [get().drafts[TASK_DRAFT], draft.read() ?? {}];
  const folder = shownFolder || (choices.folder ?? (await call('listProjects'))[0]?.folder ?? '');
  const settings = settingsFor(choices, await call('readProject', { folder }));
  if (get().app?.payer?.kind !== 'ready') await call('refreshPayer');
  const payer = payerFor([runnerOf(choices)], get().app?.payer ?? null);
  if (get().dialog?.kind !== 'task') return;
  if (payer?.kind === 'ask') return set({ dialog: { kind: 'payer', onChosen: openNewTask } });
  if (payer?.kind !== 'ready') throw new Error(payer?.help ?? 'Choose who pays in Settings.');
  const planFirst = choices.planFirst ?? false;
  const missionId = await call('startTask', {
    text,
    folder,
    settings,
    planFirst,
    runner: choices.runner,
    backend: payer.backend,
  });
  if (get().drafts[TASK_DRAFT] === text) setDraft(TASK_DRAFT, '');
  // Whoever works with another runner would otherwise choose it for every task.
  draft.write(choices.runner ? { runner: choices.runner } : null);
  if (get().dialog?.kind === 'task') close();
  followTask(missionId);
}

export function NewTask() {
  const text = useStore(({ drafts }) => drafts[TASK_DRAFT] ?? '');
  const choices = draft.useValue() ?? {};
  const payer = payerFor([runnerOf(choices)], usePayer());
  const [changes, setChanges] = useState(0);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const starting = useRef(false);
  const listed = useReply('listProjects', undefined, changes);
  const projects = listed.value ?? [];
  const folder = choices.folder ?? projects[0]?.folder ?? '';
  // A folder that is being typed keeps its box, even as it passes through a project's name.
  const [typing, setTyping] = useState(false);
  const isListed = !typing && projects.some((each) => each.folder === folder);
  const project = useReply('readProject', { folder }, changes);
  const place = useReply('describeTask', { folder });
  const settings = project.value && settingsFor(choices, project.value);
  const root = project.value?.root ?? (isListed ? projects.find((each) => each.folder === folder)?.root : null);

  function submit(): void {
    if (starting.current) return;
    starting.current = true;
    setState({ busy: true });
    start(folder)
      .then(
        () => setState({}),
        (error: unknown) =>
          get().dialog?.kind === 'task' ? setState({ error: messageOf(error) }) : toast(messageOf(error), true),
      )
      .finally(() => (starting.current = false));
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) submit();
  }
  function pick(next: string, isTyped: boolean): void {
    choose({ folder: next });
    setTyping(isTyped);
    setState({});
  }
  const store = (change: Promise<void>): Promise<void> =>
    change.then(
      () => {
        choose({ folder: undefined, edited: undefined });
        setTyping(false);
        setState({});
        setChanges((count) => count + 1);
      },
      (error: unknown) => setState({ error: messageOf(error) }),
    );

  return (
    <Modal
      wide
      title="New task"
      onClose={close}
      cancel="Close"
      submit={state.busy ? 'Starting…' : 'Start task'}
      onSubmit={submit}
      disabled={state.busy}
      error={state.error ?? listed.error ?? (folder && place.current ? place.error : null)}
    >
      <Field label="Task" hint="Enter starts it. Shift+Enter makes a new line.">
        <textarea
          className="task-text"
          dir="auto"
          placeholder="What should the agent do?"
          onKeyDown={onKeyDown}
          onFocus={({ target }) => target.selectionEnd || target.setSelectionRange(text.length, text.length)}
          {...typed(text, (next) => setDraft(TASK_DRAFT, next))}
        />
      </Field>
      {projects.length > 0 && (
        <Field label="Project">
          <select {...typed(isListed ? folder : '', (next) => pick(next, !next))}>
            {projects.map((each) => (
              <option key={each.root} value={each.folder}>
                {folderName(each.folder)} · {each.folder}
              </option>
            ))}
            <option value="">Another folder…</option>
          </select>
        </Field>
      )}
      {!isListed && (listed.value || listed.error) && (
        <FolderInput label="Folder" value={folder} onChange={(next) => pick(next, true)} />
      )}
      <RunnerField runner={choices.runner} onChange={(runner) => choose({ runner })} />
      <Toggle label="Plan first" checked={choices.planFirst ?? false} onChange={(planFirst) => choose({ planFirst })} />
      {(settings || root) && (
        <details className="project-settings">
          <summary>Change the project's settings</summary>
          {settings && (
            <ProjectFields
              settings={settings}
              onChange={(next) => choose({ folder, edited: { root: project.value?.root ?? null, settings: next } })}
            />
          )}
          <div className="buttons">
            {settings && (
              <BusyButton onPress={() => store(call('saveProject', { folder, settings }))}>Save project</BusyButton>
            )}
            {root && <BusyButton onPress={() => store(call('forgetProject', { root }))}>Forget project</BusyButton>}
            <small>Starting a task saves them too.</small>
          </div>
        </details>
      )}
      {settings && <ProjectSummary settings={settings} inPlace={Boolean(place.value?.inPlace)} />}
      <div className="task-notes muted">
        {place.value?.inPlace && <p className="warning">{place.value.inPlace}</p>}
        {place.value?.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        <p>
          {payer?.kind === 'none' ? payer.help : `The task ends at a gate · ${paidWords(runnerOf(choices), payer)}`}
        </p>
      </div>
      {payer?.kind === 'none' && (
        <div className="buttons">
          <button type="button" onClick={() => set({ dialog: null, view: 'settings' })}>
            Open Settings
          </button>
        </div>
      )}
    </Modal>
  );
}
