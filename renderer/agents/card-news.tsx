import type { Card } from '../../shared/card';

const ACTION_WORDS = { advance: 'Proceed', redo: 'Redo', stop: 'Stop', timeout: 'Time-out' };

export const jobWords = ({ kind, queued, error }: NonNullable<NonNullable<Card['gate']>['job']>): string => {
  const name = kind === 'review' ? 'Review' : 'Research';
  return error ? `${name} failed: ${error}` : queued ? `${name} is queued.` : `${name} is running…`;
};

/** Two lines, the most pressing first. The reading pane has all of it in full. */
export function CardNews({ card: { gate, requests, error, warnings, tool, received, state } }: { card: Card }) {
  const [request] = requests;
  const lines = [
    request && (
      <p key="request">
        <strong>Permission{requests.length > 1 && ` (1 of ${requests.length})`}</strong> for {request.tool}:{' '}
        <code>{request.gist}</code>
      </p>
    ),
    error && (
      <p key="error" className={state === 'stopped' ? 'muted' : 'bad'} dir="auto">
        {error.slice(0, 300)}
      </p>
    ),
    gate?.job && (
      <p key="job" className={gate.job.error ? 'bad' : ''}>
        {jobWords(gate.job)}
      </p>
    ),
    gate?.sent && (
      <p key="sent">
        {ACTION_WORDS[gate.sent]} sent. {gate.holdUp}
      </p>
    ),
    gate?.verdict && (
      <p key="verdict">
        <span className={`verdict ${gate.verdict}`}>{gate.verdict}</span> <bdi>{gate.gist}</bdi>
      </p>
    ),
    warnings.length > 0 && (
      <p key="warning" className="warning">
        ⚠ {warnings.join(' ')}
      </p>
    ),
    gate?.hasFindings && !gate.job && <p key="findings">Research findings are ready.</p>,
    gate?.gist && !gate.verdict && (
      <p key="gist" className="muted" dir="auto">
        {gate.gist}
      </p>
    ),
    tool && (
      <p key="tool">
        <code>{tool}</code>
      </p>
    ),
    received && (
      <p key="received" className="muted">
        ✓ {ACTION_WORDS[received]} received
      </p>
    ),
  ];
  return <div className="news">{lines.filter(Boolean).slice(0, 2)}</div>;
}
