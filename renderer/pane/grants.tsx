import type { Grant } from '../../shared/grants';
import { act } from '../actions';
import { madeVisible } from './visible';

/** The rules that answer this agent's requests. */
export function Grants({ agentId, grants }: { agentId: string; grants: Grant[] }) {
  return (
    <>
      <p className="muted">Requests that these rules cover are allowed without asking you. History lists each one.</p>
      <ul className="grants">
        {grants.map(({ id, rule, scope }) => (
          <li key={id} className="box">
            <code>{madeVisible(rule)}</code>
            <span className="muted">for this {scope}</span>
            <button aria-label={`Revoke ${rule}`} onClick={() => void act('revokeGrant', { agentId, grantId: id })}>
              Revoke
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
