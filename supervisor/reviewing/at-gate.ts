// Gathers what a job needs from its gate, and carries it out.
import type { Backend } from '../../adapters/backend';
import { reviewerFor } from '../../adapters/registry';
import { evidenceText } from '../../shared/evidence/wording';
import type { AtGate, JobResult } from '../../shared/supervision/commands';
import type { Job } from '../../shared/supervision/memory';
import { readOutput } from '../../state/outputs';
import { copySnapshot } from '../../system/git/copy-snapshot';
import type { Parts } from '../code/open-diff';
import { review } from '../reviews';
import { picturesOf } from './attached';
import { Changes } from './changes';
import { Material } from './material';
import { research } from './research';
import { SnapshotFiles } from './snapshot-files';

export async function askAtGate(
  { basics, agents, gates }: Parts,
  openBackend: () => Promise<Backend>,
  agent: AtGate,
  job: Job,
  signal: AbortSignal,
): Promise<JobResult> {
  const { folder, clock, settings } = basics;
  const { row, gate } = agent;
  const { text, problem, files, hash } = agents.contentOf(agent);
  if (problem && !job.file) throw new Error(problem);
  if (hash !== gate.hash) throw new Error(`${row.agent_id}: the output changed; look again.`);
  const { source, tree = '' } = agents.recordOf(agent)?.gate?.snapshot ?? {};
  const subject = {
    row,
    text,
    extra: job.file === null ? null : { name: job.file, text: readOutput(folder, `state/outputs/${job.file}`).text },
    check: agents.checkOf(agent),
    findings: gate.findings,
    ask: job.ask,
  };
  if (job.kind === 'research')
    return { findings: await research(await openBackend(), settings().researcherModel, subject, signal) };

  const patch = await gates.patchOf(agent);
  const material = new Material({
    clock,
    folder,
    files,
    pictures: await picturesOf(folder, files),
    changes: patch && new Changes(clock, patch),
    snapshot: source ? new SnapshotFiles(source, tree, signal) : null,
  });
  // Reading the patch may have added to the evidence.
  const evidence = evidenceText((agents.named(row.agent_id)?.gate ?? gate).evidence);
  const copyFiles = source ? (dir: string) => copySnapshot(source, tree, dir, signal) : undefined;
  const [reviewer, model] = await reviewerFor(settings(), openBackend);
  return { review: await review(reviewer, model, { ...subject, evidence, material, copyFiles }, signal) };
}
