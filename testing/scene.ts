// A busy window, for the tests that look at the window and for the screenshots in the docs.
import { NO_EVIDENCE } from '../shared/evidence/evidence';
import { row, stageText, waitingRow } from './sandbox';

const HANDLER = `\`POST /sync\` takes the client's changes and returns what it has missed.

\`\`\`ts
export async function sync(request: Request) {
  await rateLimit(request.ip); // 60 a minute
  const user = await authenticate(request);
  const { since, changes } = parse(request);
  await store.apply(user.id, changes);
  return store.changesSince(user.id, since);
}
\`\`\`

| Case | Reply |
| --- | --- |
| No token | 401 |
| Stale revision | 200, with the newer copy |

- [x] Conflicts resolve by revision
- [ ] Deleted bookmarks, see [RFC 7396](https://example.org/rfc7396)`;

const WORK = [
  [
    'software-eng',
    'Build the bookmark sync endpoint',
    'Writing the handler',
    2,
    4,
    'The handler merges by revision and returns what the client has missed. Tests come next.',
  ],
  [
    'game-dev',
    'Tune the glider controls',
    'Comparing control curves',
    1,
    3,
    'A cubic curve with a 6% dead zone is calmest near the ground. Applying it comes next.',
  ],
  [
    'va-advisory',
    'Draft a supporting statement',
    'Checking the citations',
    3,
    3,
    'All nine citations were checked against the current regulation. One was out of date.',
  ],
  [
    '3d-content',
    'Prepare the lighthouse model',
    'Building the LOD chain',
    2,
    5,
    'Four levels of detail, from 48,000 triangles down to 900. Collision comes next.',
  ],
  [
    'general',
    'Write the migration guide',
    'Outlining the chapters',
    1,
    2,
    'Six short chapters, in the order that an upgrade meets them.',
  ],
  [
    'software-eng',
    'Test the endpoint end to end',
    'Writing the tests',
    2,
    3,
    'Fourteen tests cover sign-in, conflicts and paging. Two are slow.',
  ],
];

/** Six agents, of whom the first `waiting` are at a gate. */
export function seedAgents(box, waiting = 6) {
  const rows = WORK.map(([domain, task, stage_label, stage, total_stages], at) => {
    const fields = {
      domain,
      task,
      stage_label,
      stage,
      total_stages,
      progress_pct: Math.round((stage / total_stages) * 100),
      context_pct_used: 14 + at * 11,
    };
    return (at < waiting ? waitingRow : row)(`AGENT-0${at + 1}`, fields);
  });
  box.write('outputs/agent-01-stage-1.md', stageText('A bookmark has an id, a url and a revision.'));
  box.seed(rows, (each) =>
    stageText(each === rows[0] ? HANDLER : `Work of ${each.agent_id}`, WORK[rows.indexOf(each)][5]),
  );
  return rows;
}

export const historyEntry = (number, fields = {}) => ({
  type: 'gate',
  at: 1_800_000_000_000 + number * 1000,
  agentId: `AGENT-${number % 50}`,
  id: `gate-${number}`,
  task: WORK[number % 6][1],
  stage: 1,
  label: WORK[number % 6][2],
  hash: number.toString(16).padStart(64, '0'),
  openedAt: 1_800_000_000_000,
  decidedAt: null,
  action: 'advance',
  note: '',
  review: null,
  findings: [],
  evidence: NO_EVIDENCE,
  outcome: 'received',
  ...fields,
});
