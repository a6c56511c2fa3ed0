// Reading what a test, build or lint command printed.

const RED =
  /(?<![\w/.-])(?:[1-9]\d* (?:\w+ )?(?:fail(?:ed|ing|ures?)|errors?)\b|(?:fail|failed|failures|errors)[:=]? ?[1-9]\d*\b(?! ?m?s))|^[\s#]*(?:not ok \d|FAIL(?:ED|URE)?\b|--- FAIL|BUILD FAIL|npm (?:error|ERR!)|error(?:\[E\d+\]| TS\d+)?:|Traceback \(|\w*(?:Assertion|Syntax|Type|Reference)Error\b|panic:|[✗✘✖×] )|\berror TS\d+|panicked at/m;
const GREEN =
  /\b[1-9]\d* (?:\w+ )?pass(?:ed|ing)\b|\b(?:pass|passed):? [1-9]|^(?:ok|OK|PASS)\b|result: ok|BUILD SUCCE|\b0 (?:failures|errors|problems)|All checks passed/m;
const EMPTY =
  /\bno tests? (?:files )?(?:found|ran|were found|to run)|\b0 passing|\bRan 0 tests|^[#ℹ] tests 0$|collected 0 items/im;

const ABSENT =
  /Missing script|Command ".*" not found|command not found|: not found$|No rule to make target|No module named '?(pytest|ruff|mypy)|is not recognized as/im;

/** The script or program is not there, so nothing was tried. */
export const neverBegan = (output: string): boolean => ABSENT.test(output);
export const looksRed = (output: string): boolean => RED.test(output);
export const looksGreen = (output: string): boolean => GREEN.test(output);
export const ranNoTests = (output: string): boolean => EMPTY.test(output) && !/\b[1-9]\d* pass/.test(output);

const LEAD_LINES = 3;
const LINE_CHARS = 500;
const PART_CHARS = 1500;

/** The line at which a reader should begin: the first that tells of a failure, or else near the end. */
export function failingLine(lines: string[]): number {
  const at = lines.findIndex((line) => RED.test(line.slice(0, LINE_CHARS)));
  return at >= 0 ? at : Math.max(0, lines.length - 1);
}

/** Where it first fails, and how it ends. */
export function failingPart(log: string): string {
  const lines = log.trimEnd().split('\n');
  const from = lines.slice(Math.max(0, failingLine(lines) - LEAD_LINES)).join('\n');
  if (from.length > 2 * PART_CHARS) return `${from.slice(0, PART_CHARS)}\n[…]\n${from.slice(-PART_CHARS)}`;
  return from.length < PART_CHARS ? log.trimEnd().slice(-PART_CHARS) : from;
}
