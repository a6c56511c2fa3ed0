import type { Domain } from '../shared/row';

export interface DemoStage {
  label: string;
  gate: boolean;
  output: string;
  summary: string;
  confidence: string;
  /** What it writes in its project, and attaches. */
  files?: Record<string, string>;
  attach?: string[];
  /** What it does differently once it has been sent back. */
  mended?: Partial<DemoStage>;
}

export interface DemoAgent {
  id: string;
  domain: Domain;
  task: string;
  /** Its folder's name. */
  place: string;
  after?: string;
  /** The files of a real project, whose tests the app runs at each gate. */
  project?: Record<string, string>;
  stages: DemoStage[];
}

const basket = (...lines: string[]): string =>
  `// Prices are in cents.\nexports.total = (prices) => {\n  const sum = prices.reduce((a, b) => a + b, 0);\n${lines.map((line) => `  ${line}\n`).join('')}};\n`;

const BASKET_TESTS = `const { total } = require('./basket.cjs');

const cases = [
  ['an empty basket is free', [], 0],
  ['prices add up', [250, 400], 650],
  ['a basket of $50 or more gets 10% off', [3000, 3000], 5400],
  ['so does one of exactly $50', [2500, 2500], 4500],
];
for (const [at, [name, prices, wanted]] of cases.entries()) {
  const got = total(prices);
  if (got === wanted) console.log('ok ' + (at + 1) + ' - ' + name);
  else {
    console.log('not ok ' + (at + 1) + ' - ' + name + ': wanted ' + wanted + ', got ' + got);
    process.exitCode = 1;
  }
}
`;

const CURVES = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="200" viewBox="0 0 320 200" font-family="sans-serif" font-size="13">
<rect width="320" height="200" fill="#f6f3ea"/><path d="M30 20V170H300" fill="none" stroke="#555"/>
<path d="M30 170L300 20" stroke="#2b6cb0" stroke-width="2"/><text x="120" y="85" fill="#2b6cb0">linear</text>
<path d="M30 170C120 170 210 170 300 20" fill="none" stroke="#975a16" stroke-width="2"/><text x="235" y="135" fill="#975a16">cubic</text>
<text x="125" y="190" fill="#555">stick travel</text></svg>
`;

export const DEMO_AGENTS: DemoAgent[] = [
  {
    id: 'DEMO-01',
    place: 'bookmarks',
    domain: 'software-eng',
    task: 'Build the bookmark sync endpoint',
    stages: [
      {
        label: 'Defining the schema',
        gate: false,
        output: 'A bookmark has an `id`, a `url`, a `title` and a `revision` that only grows.',
        summary: 'The schema has four fields. The handler comes next.',
        confidence: 'High: it mirrors the existing table.',
      },
      {
        label: 'Writing the handler',
        gate: true,
        output: `\`POST /sync\` takes the client's changes and returns what it has missed.

\`\`\`ts
export async function sync(request: Request): Promise<Response> {
  const user = await authenticate(request);
  const { since, changes } = syncSchema.parse(await request.json());
  await store.apply(user.id, changes); // the higher revision wins
  return Response.json(await store.changesSince(user.id, since));
}
\`\`\`

| Case | Reply |
| --- | --- |
| No token | 401 |
| Malformed body | 400, naming the field |
| Stale revision | 200, with the newer copy |`,
        summary: 'The handler authenticates, validates, then merges by revision. Rate limiting comes next.',
        confidence: 'Medium: two devices with equal revisions are not handled yet.',
      },
      {
        label: 'Adding the rate limit',
        gate: true,
        output: 'Each user may sync 60 times a minute. Past that the reply is 429, with `Retry-After`.',
        summary: 'The limit is per user and runs after authentication. The endpoint is finished.',
        confidence: 'High: it reuses the limiter of the login route.',
      },
    ],
  },
  {
    id: 'DEMO-02',
    place: 'glider',
    domain: 'game-dev',
    task: 'Tune the glider controls',
    stages: [
      {
        label: 'Comparing control curves',
        gate: true,
        output:
          '1. **Linear**: precise, but twitchy near the ground.\n2. **Cubic**: calm at the centre, quick at the edge.\n\nI propose the cubic curve with a 6% dead zone.',
        summary: 'Two curves were compared, and the cubic one is proposed. Applying it comes next.',
        confidence: 'Low: nobody has flown it with a gamepad.',
        files: { 'curves.svg': CURVES },
        attach: ['curves.svg'],
      },
      {
        label: 'Applying the curve',
        gate: false,
        output: 'The cubic curve is now the default, and the dead zone is a setting.',
        summary: 'The curve is in place.',
        confidence: 'High: a small change.',
      },
    ],
  },
  {
    id: 'DEMO-03',
    place: 'bookmarks',
    domain: 'general',
    task: 'Write the release note for bookmark sync',
    after: 'DEMO-01:2',
    stages: [
      {
        label: 'Drafting the note',
        gate: true,
        output:
          '### Bookmarks now sync\n\nSave a page on one device, and find it on all of them. If two edits collide, the newer one is kept.',
        summary: 'A two-sentence note, written from the approved handler.',
        confidence: 'High: it says only what the handler does.',
      },
    ],
  },
  {
    id: 'DEMO-04',
    place: 'basket',
    domain: 'software-eng',
    task: 'Take 10% off baskets of $50 or more',
    project: { 'basket.cjs': basket('return sum;'), 'test.cjs': BASKET_TESTS },
    stages: [
      {
        label: 'Adding the discount',
        gate: true,
        files: { 'basket.cjs': basket('return sum > 5000 ? Math.round(sum * 0.9) : sum;') },
        output: '`total` now takes 10% off large baskets. I ran the tests, and all four pass.',
        summary: 'The discount is in, and all tests pass.',
        confidence: 'High: the suite is green.',
        mended: {
          files: { 'basket.cjs': basket('return sum >= 5000 ? Math.round(sum * 0.9) : sum;') },
          output: 'I had not run the tests. A basket of exactly $50 got no discount, so `>` is now `>=`.',
          summary: 'The discount now starts at exactly $50.',
          confidence: 'High: it is the case that the check named.',
        },
      },
    ],
  },
];
