// What an agent's account says is green. It reads English, and only ever adds a flag.
import { PURPOSES, type Purpose } from './commands';

const NOUNS: Record<Purpose, RegExp> = {
  test: /\b(tests?|specs?|suite|pytest|jest|vitest|mocha|ci|checks|everything|all green)\b/i,
  build: /\b(builds?|compiles?|compilation|tsc)\b/i,
  lint: /\b(lint(er|ing)?|eslint|ruff|clippy|mypy|type ?check(s|er|ing)?)\b/i,
};
const GREEN =
  /\b(pass(es|ed|ing)?|green|succeed(s|ed)?|successful(ly)?|clean(ly)?|ok|compiles|(no|0|zero|without) (\w+ )?(failures?|errors?|warnings?))\b|[✓✔✅]/i;
/** It denies, wishes or plans, and so claims nothing. */
const HEDGED =
  /\b(not|never|cannot|unable|until|once|if|should|would|will|must|to|make|ensure|expect\w*|whether)\b(?: [\w`'-]+){0,5} (pass|green|succeed|clean|compile|run)|n't\b|\bpass(es|ing|ed)? (a|an|the|it|them|in|through)\b/i;
/** Said of what was done, "to confirm" is no plan. */
const DONE_TO_CONFIRM = /(?<=\b(?:re-?)?ran\b.{0,80})\bto (?:confirm|verify|check|ensure|make sure)\b/i;
const READ_CHARS = 40_000;

export function claimsIn(account: string): Purpose[] {
  const ends =
    account.length > READ_CHARS ? `${account.slice(0, READ_CHARS / 2)}\n${account.slice(-READ_CHARS / 2)}` : account;
  const clauses = ends
    .split(/[.;!?](?:\s|$)|\n|, but /)
    .filter((clause) => clause.length < 400 && GREEN.test(clause) && !HEDGED.test(clause.replace(DONE_TO_CONFIRM, '')));
  return PURPOSES.filter((purpose) => clauses.some((clause) => NOUNS[purpose].test(clause)));
}
