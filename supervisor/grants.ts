// The rules that the operator has granted, and whom each holds for.
import path from 'node:path';
import { covering, GRANTS_FORMAT, type Asked, type Grant } from '../shared/grants';
import type { PermissionRequest } from '../shared/records';
import { askedIn } from '../state/asked';
import { readPrivate, writePrivate } from '../state/private-file';
import { newId } from '../state/write';
import type { Agents } from './agents';
import type { Basics } from './basics';

const NONE: Grant[] = [];

export class Grants {
  readonly #basics: Basics;
  readonly #agents: Agents;
  #all: Grant[] | null = null;

  constructor(basics: Basics, agents: Agents) {
    this.#basics = basics;
    this.#agents = agents;
  }

  get all(): Grant[] {
    if (this.#all) return this.#all;
    this.#basics.problems.attempt('grants', () => (this.#all = readPrivate(this.#file, GRANTS_FORMAT)?.grants ?? []));
    // With none to go by, the operator is asked.
    return this.#all ?? NONE;
  }

  of(agentId: string): Grant[] {
    const holders = this.#holdersOf(agentId);
    return this.all.filter(({ scope, holder }) => holders[scope] === holder);
  }

  asked({ agentId, call, cwd }: PermissionRequest): Asked {
    const home = this.#agents.assignmentOf(agentId)?.folder ?? this.#agents.recordNamed(agentId)?.owner?.cwd;
    return askedIn(home, cwd, call);
  }

  /** The rules that allow a request, if any do. */
  allowing(request: PermissionRequest): string[] | null {
    const rules = this.of(request.agentId).map(({ rule }) => rule);
    return rules.length ? covering(rules, this.asked(request)) : null;
  }

  add(agentId: string, scope: Grant['scope'], rules: string[]): void {
    const holder = this.#holdersOf(agentId)[scope];
    if (!holder) throw new Error(`${agentId} is not in a mission.`);
    const others = this.all.filter((each) => each.holder !== holder || !rules.includes(each.rule));
    this.#save([
      ...others,
      ...rules.map((rule) => ({ id: newId(), rule, scope, holder, at: this.#basics.clock.now() })),
    ]);
  }

  revoke(id: string): void {
    this.#save(this.all.filter((each) => each.id !== id));
  }

  get #file(): string {
    return path.join(this.#basics.folder.internal, 'grants.json');
  }

  #holdersOf(agentId: string): Record<Grant['scope'], string | undefined> {
    return { mission: this.#agents.assignmentOf(agentId)?.missionId, agent: this.#agents.recordNamed(agentId)?.workId };
  }

  /** Those of work and missions that are gone are dropped. */
  #save(grants: Grant[]): void {
    const { records, assignments } = this.#agents.reader;
    const live = new Set([
      ...[...records.values.values()].map(({ workId }) => workId),
      ...[...assignments.values.values()].map(({ missionId }) => missionId),
    ]);
    const kept = grants.filter(({ holder }) => live.has(holder));
    writePrivate(this.#file, GRANTS_FORMAT, { grants: kept });
    this.#all = kept;
    this.#basics.requestStep();
  }
}
