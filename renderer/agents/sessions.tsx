import type { SessionView } from '../../shared/sessions';
import { folderName } from '../../shared/text';
import { useApp } from '../store';

const STATES = { working: 'working', idle: 'idle', 'needs-you': 'needs you in its terminal' };

function SessionCard({ session: { project, title, state, why } }: { session: SessionView }) {
  return (
    <li className={`session ${state}`}>
      <strong title={project}>{folderName(project)}</strong>
      <span className={`state ${state}`}>{STATES[state]}</span>
      <bdi title={why || title}>{[why, title || 'No prompt yet'].filter(Boolean).join(' · ')}</bdi>
    </li>
  );
}

/** Sessions that are not supervised. They are only shown. */
export function Sessions() {
  const sessions = useApp((app) => app.sessions);
  if (!sessions.length) return null;
  return (
    <section className="sessions" aria-label="Other sessions" tabIndex={0}>
      <h2>Other sessions</h2>
      <ul>
        {sessions.map((session) => (
          <SessionCard key={session.id} session={session} />
        ))}
      </ul>
    </section>
  );
}
