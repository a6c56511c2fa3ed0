import { Keyboard, Plus, Search, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { hasFailed, isWorking, needsYou, sessionsWaiting } from '../shared/attention';
import type { View } from '../shared/ipc';
import { act } from './actions';
import { AgentsView } from './agents/agents-view';
import { keyWords } from './keyboard';
import { openNewTask, set, useApp, useStore } from './store';
import { lazily } from './ui/lazily';
import { Submarine } from './ui/submarine';

const VIEWS = {
  agents: AgentsView,
  missions: lazily(async () => (await import('./missions/missions-view')).MissionsView),
  history: lazily(async () => (await import('./history/history-view')).HistoryView),
  settings: lazily(async () => (await import('./settings/settings-view')).SettingsView),
};
const Dialogs = lazily(async () => (await import('./dialogs')).Dialogs);
const Palette = lazily(async () => (await import('./palette')).Palette);
const NewTask = lazily(async () => (await import('./tasks/new-task')).NewTask);
const MergeTask = lazily(async () => (await import('./tasks/merge-task')).MergeTask);

const PROBLEM_ACTIONS = { repair: 'Repair', 'take-over': 'Take over', clear: 'Clear' };
const TOAST_MS = 10_000;

function Counts() {
  const sessions = useApp((app) => sessionsWaiting(app.sessions).length);
  const [agents = 0, failed, working, done] = useStore(
    useShallow(({ cards }) => {
      const all = [...cards.values()];
      return [needsYou, hasFailed, isWorking, ({ state }: { state: string }) => state === 'done'].map(
        (test) => all.filter(test).length,
      );
    }),
  );
  const waiting = agents + sessions;
  return (
    <p className="counts" role="status">
      {waiting ? <strong>{`${waiting} ${waiting === 1 ? 'needs' : 'need'} you`}</strong> : null}
      {failed ? <span className="bad">{failed} failed</span> : null}
      {working ? <span>{working} working</span> : null}
      {done ? <span>{done} done</span> : null}
    </p>
  );
}

function Banners() {
  const problems = useApp((app) => app.problems);
  const demo = useApp((app) => app.demo);
  if (!problems.length && !demo) return null;
  return (
    <section className="banners" aria-label="Notices" tabIndex={0}>
      {problems.map(({ id, text, action }) => (
        <div key={id} className="banner problem" role="alert">
          <span>
            <TriangleAlert /> {text}
          </span>
          {action && <button onClick={() => void act('solveProblem', { id })}>{PROBLEM_ACTIONS[action]}</button>}
        </div>
      ))}
      {demo && (
        <div className="banner">
          <span>
            Agents marked “demo” are scripts in a scratch folder. A review or research uses your real model, if one is
            set up.
          </span>
          <button onClick={() => void act('setDemo', { running: false })}>End demo</button>
        </div>
      )}
    </section>
  );
}

function Toast() {
  const toast = useStore((store) => store.toast);
  useEffect(() => {
    const timer = toast && !toast.failed ? setTimeout(() => set({ toast: null }), TOAST_MS) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return null;
  return (
    <div className={`toast ${toast.failed ? 'problem' : ''}`} role={toast.failed ? 'alert' : 'status'}>
      <span>{toast.text}</span>
      <button onClick={() => set({ toast: null })}>Close</button>
    </div>
  );
}

export function App() {
  const view = useStore((store) => store.view);
  const dialog = useStore((store) => store.dialog);
  const Current = VIEWS[view];
  return (
    <>
      <header className="top">
        <h1>
          <Submarine /> <span>AgenticOS</span>
        </h1>
        <Counts />
        <button className="new-task" aria-label="New task" title={keyWords('mod+n')} onClick={openNewTask}>
          <Plus /> <span>New task</span>
        </button>
        <nav aria-label="Views">
          {(Object.keys(VIEWS) as View[]).map((name) => (
            <button
              key={name}
              aria-current={name === view ? 'page' : undefined}
              onClick={() => set({ view: name, paneOnly: false })}
            >
              {name.charAt(0).toUpperCase() + name.slice(1)}
            </button>
          ))}
          <button
            className="extra"
            aria-label="Commands"
            title={`Commands (${keyWords('mod+k')})`}
            onClick={() => set({ dialog: { kind: 'palette' } })}
          >
            <Search />
          </button>
          <button
            className="extra"
            aria-label="Keyboard shortcuts"
            title="Keyboard shortcuts (?)"
            onClick={() => set({ dialog: { kind: 'keys' } })}
          >
            <Keyboard />
          </button>
        </nav>
      </header>
      <Banners />
      <main>
        <Current />
      </main>
      {dialog?.kind === 'task' ? (
        <NewTask />
      ) : dialog?.kind === 'palette' ? (
        <Palette />
      ) : dialog?.kind === 'merge' ? (
        <MergeTask missionId={dialog.missionId} />
      ) : (
        dialog && <Dialogs />
      )}
      <Toast />
    </>
  );
}
