// An agent that follows the file protocol to the letter: no lock, no rename, and a poll every 2 s.
// It shares no code with the product. Each step that it takes is printed as a line.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const state = process.argv[2];
const { id, domain = 'software-eng', stages, gates, failAt, pollMs = 2000 } = JSON.parse(process.argv[3]);
const file = (name) => path.join(state, name);
const outputName = (stage) => `outputs/${id.toLowerCase()}-stage-${stage}.md`;
const now = () => new Date().toISOString().replace(/\.\d+Z/, 'Z');
const row = {
  agent_id: id,
  domain,
  task: `Task of ${id}`,
  total_stages: stages,
  context_pct_used: 12,
  awaiting: null,
  error_msg: null,
  spawned_by: null,
  reviewer_verdict: null,
};

async function readList(name) {
  for (; ; await sleep(20)) {
    try {
      return JSON.parse(fs.readFileSync(file(name), 'utf8'));
    } catch {
      // Another agent is halfway through writing it.
    }
  }
}

async function write(change) {
  Object.assign(row, change, { updated_at: now() });
  // The protocol has the agent confirm its write, which another unlocked writer may have undone.
  for (let confirmed = false; !confirmed;) {
    const rows = await readList('agents.json');
    const at = rows.findIndex((each) => each.agent_id === id);
    rows[at < 0 ? rows.length : at] = row;
    fs.writeFileSync(file('agents.json'), JSON.stringify(rows, null, 2));
    await sleep(30 + Math.random() * 30);
    confirmed = (await readList('agents.json')).some((each) => JSON.stringify(each) === JSON.stringify(row));
  }
}

async function takeEntry() {
  for (; ; await sleep(pollMs)) {
    const queue = await readList('approval_queue.json');
    const entry = queue.find((each) => each.agent_id === id);
    if (!entry) continue;
    fs.writeFileSync(file('approval_queue.json'), JSON.stringify(queue.filter((each) => each !== entry)));
    console.log(`took ${JSON.stringify(entry)}`);
    return entry;
  }
}

/** Returns whether the stage must be done again. */
async function gate() {
  await write({ status: 'waiting_approval', awaiting: 'proceed' });
  for (let verdict = ''; ;) {
    const { decision } = await takeEntry();
    if (decision === 'proceed') return /^(REVISE|REJECT)/.test(verdict);
    if (decision === 'research') {
      await write({ status: 'waiting_review', awaiting: 'research' });
      continue;
    }
    await write({ status: 'waiting_review', awaiting: 'review', reviewer_verdict: null });
    const verdictFile = file(`outputs/${id.toLowerCase()}-review.md`);
    while (!fs.existsSync(verdictFile)) await sleep(pollMs);
    const text = fs.readFileSync(verdictFile, 'utf8');
    verdict = text.split('\n').find((line) => /^(PASS|REVISE|REJECT)/.test(line));
    console.log(`read ${verdict} at stage ${row.stage}`);
    await write({ reviewer_verdict: text.slice(0, 200) });
    await write({ status: 'waiting_approval', awaiting: 'proceed' });
  }
}

for (let stage = 1; stage <= stages; stage++) {
  for (let attempt = 1, again = true; again; attempt++) {
    const stage_label = `Working on part ${stage}`;
    await write({
      stage,
      stage_label,
      progress_pct: Math.round((stage / stages) * 100),
      status: 'active',
      awaiting: null,
      output_ref: `state/${outputName(stage)}`,
    });
    console.log(`working on stage ${stage}, attempt ${attempt}`);
    await sleep(100);
    if (stage === failAt) {
      await write({ status: 'error', error_msg: `ToolError: The compiler crashed at stage ${stage}` });
      process.exit();
    }
    const header = `# Agent ${id}, Stage ${stage}: ${stage_label}\n**Agent:** ${id}\n**Domain:** ${domain}\n**Stage:** ${stage} of ${stages}\n**Completed at:** ${now()}`;
    const sections = [
      `## Work Output\n\nResult of stage ${stage}, attempt ${attempt}.`,
      `## Stage Summary\n\nPart ${stage} is written.`,
      '## Confidence Note\n\nHigh: it is simple.',
    ];
    fs.writeFileSync(file(outputName(stage)), [header, ...sections].join('\n\n---\n\n'));
    again = gates.includes(stage) && (await gate());
  }
}
await write({ status: 'complete', progress_pct: 100, awaiting: null });
