// Holds an agent's account against the commands that it was seen to run.
import type { Step } from '../journal';
import { clip, oneLine } from '../text';
import { claimsIn } from './claims';
import { mayShareFolder, probesIn, type Probe, type Purpose } from './commands';
import type { Flag, SeenCommand } from './evidence';
import { looksGreen, looksRed, neverBegan, ranNoTests } from './log';

const COMMANDS_KEPT = 60;
const COMMAND_CHARS = 300;
const OUTPUT_CHARS = 800;
const MOST_FLAGS = 8;

export interface Observed {
  /** Of all of its work. */
  steps: Step[];
  stage: number;
  account: string;
  lastEdit: { at: number; file: string } | null;
  /** The commands that the app itself will run. */
  checks: string[];
}

type Run = Probe & { step: Step; ending: NonNullable<Step['ending']> };

const SAYS: Record<Purpose, string> = { test: 'the tests pass', build: 'the build passes', lint: 'lint passes' };

const isWrongGuess = ({ ending }: Run): boolean => ending.outcome === 'failed' && neverBegan(ending.output);

const isRed = ({ masked, searched, ending }: Run): boolean =>
  masked || ending.outcome === 'untold'
    ? looksRed(ending.output) || (ending.outcome === 'failed' && !searched && !looksGreen(ending.output))
    : ending.outcome === 'failed';

const tellsNothing = (run: Run): boolean =>
  run.masked && !isRed(run) && (run.cutShort || !looksGreen(run.ending.output));

/** The last run of each command. A run of the whole takes the place of earlier runs of a part, and of wrong guesses at the command. */
function lastRuns({ steps, lastEdit }: Observed): Run[] {
  let runs: Run[] = [];
  for (const step of steps) {
    const { ending } = step;
    if (step.kind !== 'command' || !ending) continue;
    for (const probe of probesIn(step.text)) {
      const isSame = (run: Run): boolean => run.name === probe.name && run.narrowed === probe.narrowed;
      const replaces = (run: Run): boolean =>
        isSame(run) ||
        (run.purpose === probe.purpose && probe.narrowed === '' && (run.narrowed !== '' || isWrongGuess(run)));
      const latest = { ...probe, step, ending };
      const isHere = (run: Run): boolean => mayShareFolder(run, probe);
      // What is known of the present code stands.
      const isKnown = (run: Run): boolean => isHere(run) && isSame(run) && run.step.at > (lastEdit?.at ?? -1);
      if (tellsNothing(latest) && runs.some(isKnown)) continue;
      runs = [...runs.filter((run) => !(isHere(run) && replaces(run))), latest];
    }
  }
  return runs;
}

function flagOf(run: Run, runs: Run[], { lastEdit }: Observed): Flag | null {
  const { step, ending, editsAfter, purpose } = run;
  const name = clip(oneLine(step.text), 60);
  const doubt = (text: string): Flag => ({ weight: 'doubt', text: `${name} ${text}.` });
  if (isRed(run)) {
    // The code has changed since, and another command, perhaps this one by another name, passes on it.
    const passesSince = (other: Run): boolean =>
      other.purpose === purpose &&
      !other.narrowed &&
      other.ending.outcome === 'ok' &&
      !isRed(other) &&
      other.ending.at >= (lastEdit?.at ?? 0);
    if (lastEdit && lastEdit.at > ending.at && runs.some(passesSince))
      return doubt('failed before the last edit, and was not run again');
    const how =
      ending.outcome !== 'failed' ? ', by what it printed' : ending.code === null ? '' : `, with exit ${ending.code}`;
    return { weight: 'failed', text: `${name} failed on its last run${how}.` };
  }
  if (ending.outcome === 'background' || ending.outcome === 'interrupted') return doubt('did not run to its end');
  // An edit that the command itself made is no news to it, but one made while it ran in the background, or later in its line, is.
  const ranUntil = step.inBackground || editsAfter ? step.at : ending.at;
  if (lastEdit && lastEdit.at > ranUntil) return doubt(`ran before the last edit, to ${lastEdit.file}`);
  if (purpose === 'test' && ranNoTests(ending.output)) return doubt('ran no tests');
  if (ending.outcome === 'untold' && !looksGreen(ending.output)) return doubt('ran, but its exit code is not known');
  return tellsNothing(run) ? doubt('hides its own exit code') : null;
}

export function flagsOf(observed: Observed): Flag[] {
  const claims = claimsIn(observed.account);
  const checked = observed.checks.flatMap(probesIn);
  const runs = lastRuns(observed);
  // The app's own run of a command outranks the agent's.
  const isChecked = (run: Run): boolean =>
    checked
      .filter((check) => mayShareFolder(check, run))
      .some(
        ({ purpose, name, narrowed }) => !narrowed && (name === run.name || (purpose === run.purpose && run.narrowed)),
      );
  const ofRuns = runs
    .filter((run) => !isChecked(run) && (run.step.stage === observed.stage || claims.includes(run.purpose)))
    .flatMap((run) => flagOf(run, runs, observed) ?? []);
  const ofClaims = claims.flatMap((purpose): Flag[] => {
    // A check with a name of its own may do anything, and tests must build before they run.
    const unknown = observed.checks.some((command) => !probesIn(command).length);
    const support = [...checked, ...runs].filter(
      (each) => each.purpose === purpose || (purpose === 'build' && each.purpose === 'test'),
    );
    if (unknown || support.some(({ narrowed }) => !narrowed || purpose !== 'test')) return [];
    const seen = support.length ? 'only some of them were seen to run' : `no ${purpose} command was seen to run`;
    return [{ weight: 'doubt', text: `It says that ${SAYS[purpose]}, but ${seen}.` }];
  });
  const all = new Map([...ofRuns, ...ofClaims].map((flag) => [flag.text, flag]));
  return [...all.values()]
    .toSorted((a, b) => Number(b.weight === 'failed') - Number(a.weight === 'failed'))
    .slice(0, MOST_FLAGS);
}

/** The latest, with what a failed one or a test printed. */
export const commandsOf = ({ steps, stage }: Observed): SeenCommand[] =>
  steps
    .filter((step) => step.kind === 'command' && step.stage === stage)
    .slice(-COMMANDS_KEPT)
    .map(({ text, ending }) => ({
      text: clip(text, COMMAND_CHARS),
      ending: ending && {
        outcome: ending.outcome,
        code: ending.code,
        output: ending.outcome === 'failed' || probesIn(text).length ? ending.output.slice(-OUTPUT_CHARS) : '',
      },
    }));
