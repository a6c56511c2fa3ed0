// Approved code, and the order in which it applies. docs/landing.md has the rules.
import * as z from 'zod/mini';
import { evidenceSchema } from '../evidence/evidence';
import { format } from '../format';
import { keyOf, type Dependency } from '../names';
import { objectIdSchema, tokenSchema } from '../records';
import { reviewSchema } from '../verdict';

const approvalSchema = z.object({
  /** The gate's id. */
  id: tokenSchema,
  agentId: z.string(),
  /** Counts up through the mission. The clock could go back. */
  sequence: z.int(),
  stage: z.int(),
  label: z.string(),
  summary: z.string(),
  review: z.nullable(reviewSchema),
  evidence: evidenceSchema,
  /** The code that was shown, and the agent's worktree at the time. */
  tree: objectIdSchema,
  base: objectIdSchema,
  builtOn: z.array(tokenSchema),
  replaces: z.array(tokenSchema),
  /** Format 1 did not say which decision approved which code, so there is none to look up. */
  carriedOver: z.boolean(),
});
export type Approval = z.infer<typeof approvalSchema>;
export const APPROVAL_FORMAT = format(approvalSchema);

/** Approvals of one agent on one base, each building on the last. An agent gets a new base when other work is brought in. */
export interface Series {
  agentId: string;
  /** The tree that the first of them changed. */
  from: string;
  /** The tree of the last. */
  to: string;
  base: string;
  approvals: Approval[];
  /** The approvals that must come first. */
  needs: string[];
}

type Footing = Pick<Approval, 'base' | 'replaces'>;

const footingOf = (agentId: string, { base, replaces }: Footing): string => [keyOf(agentId), base, ...replaces].join();

export const idsOf = (series: Series[]): string[] => series.flatMap(({ approvals }) => approvals.map(({ id }) => id));

/** The last approved tree in an agent's present worktree. Its next gate shows the change from this. */
export const lastApproved = (all: Approval[], agentId: string, worktree: Footing): string | undefined =>
  all.findLast((each) => footingOf(each.agentId, each) === footingOf(agentId, worktree))?.tree;

/** Less those that the same agent has since reworked, with approval. */
export function standing(all: Approval[]): Approval[] {
  const replaced = new Set(all.flatMap(({ replaces }) => replaces));
  return all.filter(({ id }) => !replaced.has(id));
}

function successorOf(all: Approval[], id: string): string {
  const next = all.find(({ replaces }) => replaces.includes(id));
  return next ? successorOf(all, next.id) : id;
}

/** The standing approvals that are `wanted`, as series, each after those that it needs. */
export function seriesOf(all: Approval[], wanted: (approval: Approval) => boolean): Series[] {
  const current = new Set(standing(all));
  const byFooting = new Map<string, Series>();
  const before = new Map<string, string>();
  for (const approval of all) {
    const { agentId, base, tree, builtOn } = approval;
    const footing = footingOf(agentId, approval);
    if (current.has(approval) && wanted(approval)) {
      const needs = builtOn.map((id) => successorOf(all, id));
      const series = byFooting.get(footing) ?? {
        agentId,
        base,
        from: before.get(footing) ?? base,
        approvals: [],
        needs,
      };
      byFooting.set(footing, { ...series, to: tree, approvals: [...series.approvals, approval] });
    }
    before.set(footing, tree);
  }

  const holding = new Map([...byFooting.values()].flatMap((series) => idsOf([series]).map((id) => [id, series])));
  const [met, ordered] = [new Set<Series>(), [] as Series[]];
  function visit(series: Series | undefined): void {
    if (!series || met.has(series)) return;
    met.add(series);
    for (const id of series.needs) visit(holding.get(id));
    ordered.push(series);
  }
  byFooting.forEach(visit);
  return ordered;
}

/** These approvals as they now stand, and all that they were built on. */
export function withFoundations(all: Approval[], ids: string[]): Set<string> {
  const needed = new Set<string>();
  function add(given: string): void {
    const successor = successorOf(all, given);
    const approval = needed.has(successor) ? undefined : all.find(({ id }) => id === successor);
    if (!approval) return;
    needed.add(approval.id);
    approval.builtOn.forEach(add);
    // Each approval is a change to the one before it.
    const footing = footingOf(approval.agentId, approval);
    for (const each of all.slice(0, all.indexOf(approval))) if (footingOf(each.agentId, each) === footing) add(each.id);
  }
  ids.forEach(add);
  return needed;
}

/** The approvals that an agent with these dependencies builds on. */
export function neededFor(all: Approval[], dependencies: Dependency[]): Set<string> {
  const named = all.filter(({ agentId, stage }) =>
    dependencies.some((each) => keyOf(each.agentId) === keyOf(agentId) && stage <= (each.stage ?? stage)),
  );
  return withFoundations(
    all,
    named.map(({ id }) => id),
  );
}
