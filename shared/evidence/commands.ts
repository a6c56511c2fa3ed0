// Which of an agent's commands say whether its work is sound. It goes by their names, so it can be wrong.

export const PURPOSES = ['test', 'build', 'lint'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** One command within a line that an agent ran. */
export interface Probe {
  purpose: Purpose;
  /** Tells it from other commands, whatever flags it is given. */
  name: string;
  /** The files or tests that it names, leaving the others out. Empty for the whole. */
  narrowed: string;
  /** Where its line went with `cd`. Empty if it does not say, as a shell stays where an earlier line left it. */
  folder: string;
  /** The line's exit code is that of a later command. */
  masked: boolean;
  /** The line ends in a search, which fails when it finds nothing. */
  searched: boolean;
  /** The line keeps only the start of the output, where a failure may not have come yet. */
  cutShort: boolean;
  /** A later command of the line may change files. */
  editsAfter: boolean;
}

const TOOLS: Record<Purpose, RegExp> = {
  test: /^(jest|vitest|mocha|ava|tap|jasmine|karma|cypress|playwright|py\.?test|unittest|tox|nox|rspec|phpunit|pest|ctest|bats|nextest|invoke-pester)$/,
  build: /^(tsc|webpack|rollup|esbuild|msbuild|xcodebuild|cmake|ninja|gcc|g\+\+|clang|javac|rustc)$/,
  lint: /^(eslint|oxlint|biome|stylelint|prettier|ruff|flake8|pylint|mypy|pyright|black|rubocop|golangci-lint|shellcheck|clippy|phpstan)$/,
};
/** In a script, a task or a file's name. */
const WORDS: Record<Purpose, RegExp> = {
  lint: /(^|[^a-z])(lint|clippy|vet|typecheck|type-check|types|analyze)([^a-z]|$)/,
  test: /(^|[^a-z])(tests?|specs?|e2e|checks?|verify|validate|coverage)([^a-z]|$)|^t$/,
  build: /(^|[^a-z])(build|compile|assemble|package)([^a-z]|$)/,
};
const TASK_RUNNERS =
  /^(npm|pnpm|yarn|bun|deno|make|just|task|rake|rails|cargo|go|dotnet|mvnw?|gradlew?|swift|flutter|dart|mix|composer|turbo|nx|ng|next|vite|sbt|zig|bazel)$/;
const INTERPRETERS = /^(node|tsx|python[\d.]*|py|ruby|php|perl|(ba|z|da)?sh|pwsh|powershell)$/;
/** What only passes a command on. */
const WRAPPER =
  /^(\w+=.*|env|time|timeout|nice|sudo|xvfb-run|cross-env|npx|bunx|uvx|poetry|uv|pipenv|pdm|hatch|coverage|bundle|run|exec|then|do|if|!|-.*|\d+[sm]?)$/;
const NOT_RUNNING = /^(--help|--version|--list|--collect-only|--dry-run|--init|--write|--no-run|install|init|format)$/;
const FILTERS =
  /^(-[tkg]|--grep|--filter|--testNamePattern|--test-name-pattern|-run|--tests|-Dtest|--changed|--lf|--deselect|--ignore|--?skip|--exclude|--testPathIgnorePatterns|-short|--lib|--doc)(=|$)/;
/** Options whose next word is neither a program nor a test. */
const SETTINGS =
  /^(--(with|extra|group|python|maxfail|tb|cov|cov-report|durations|reporter|maxWorkers|timeout|testTimeout|features|jobs|test-threads)|-(timeout|count|parallel|coverprofile))$/;
/** They stand for the whole, or for a number of workers. */
const EVERYTHING = /^(\.|\.\/\.\.\.|run|check|test|discover|auto|\d+|(\.\/)?(src|lib|tests?|spec)\/?)$/;

const programOf = (word: string): string => word.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$/g, '');
const purposeIn = (table: Record<Purpose, RegExp>, word: string): Purpose | undefined =>
  (Object.keys(table) as Purpose[]).find((purpose) => table[purpose].test(word));

function probeOf(words: string[]): Pick<Probe, 'purpose' | 'name' | 'narrowed'> | null {
  const all = words.filter((_, at) => !SETTINGS.test(words[at - 1] ?? ''));
  const from = all.findIndex((word) => !WRAPPER.test(word));
  const [first = '', ...rest] = from < 0 ? [] : all.slice(from);
  const program = programOf(first);
  const plain = rest.filter((word) => !word.startsWith('-') && !/^(run|run-script)$/.test(word));
  const found = (purpose: Purpose | undefined, name: string[], args: string[]) =>
    purpose && !rest.some((word) => NOT_RUNNING.test(word))
      ? {
          purpose,
          name: name.join(' '),
          narrowed: [
            ...args.filter((word) => !EVERYTHING.test(word)),
            ...rest.filter((word) => FILTERS.test(word)),
          ].join(' '),
        }
      : null;

  const tool = purposeIn(TOOLS, program);
  if (tool) return found(tool, [program], plain);
  if (TASK_RUNNERS.test(program)) {
    if (program === 'make' && !plain.length) return found('build', [program], []);
    if (/^(i|add|remove|rm|uninstall|view|new|get|generate|mod)$/.test(plain[0] ?? '')) return null;
    const at = plain.findIndex((word) => purposeIn(TOOLS, word) ?? purposeIn(WORDS, word.toLowerCase()));
    const task = plain[at] ?? '';
    const purpose =
      program === 'cargo' && task === 'check'
        ? 'build'
        : (purposeIn(TOOLS, task) ?? purposeIn(WORDS, task.toLowerCase()));
    return found(purpose, [program, ...plain.slice(0, at), task === 't' ? 'test' : task], plain.slice(at + 1));
  }
  if (!INTERPRETERS.test(program))
    return /[\\/]/.test(first) && program !== 'test' ? found(purposeIn(WORDS, program), [first], plain) : null;
  if (rest.includes('--test')) return found('test', ['node --test'], plain);
  if (rest.includes('-m')) return probeOf(words.slice(words.indexOf('-m') + 1));
  if (rest.includes('-e') || rest.includes('-c')) return null;
  const [script = '', ...args] = plain;
  if (programOf(script) === 'manage.py') return found(purposeIn(WORDS, args[0] ?? ''), [script, 'test'], args.slice(1));
  return found(
    purposeIn(WORDS, script.toLowerCase().split(/[\\/]/).slice(-2).join('/')),
    [script.replace(/^\.\//, '')],
    args,
  );
}

/** A here-document's body is text, and a redirection is no argument. */
const NOT_WORDS = /<<-? ?['"]?(\w+)['"]?([^\n]*)\n[^]*?\n\s*\1\b|\d?>>? ?&?[^\s;|&)]+/g;
const PIECES = /(&&|\|\||[;|\n&])|((?:'[^']*'|"[^"]*"|[^\s;|&()'"])+)/g;

const EDITS =
  /\b(sed|perl) [^;&|]*-\w*i|\b(rm|mv|cp|patch) |\bgit (checkout|restore|stash|apply|reset|revert)\b|--(write|fix)\b|\b(fmt|format)\b|\b(echo|cat|printf)\b[^;&|]*>/;

const folderOf = (path: string): string =>
  /[$`]|^-/.test(path)
    ? ''
    : path
        .split(/[\\/]/)
        .filter((name) => !/^(\.{0,2}|~)$/.test(name))
        .map((name) => `/${name}`)
        .join('');

export const mayShareFolder = (a: Probe, b: Probe): boolean =>
  a.folder.endsWith(b.folder) || b.folder.endsWith(a.folder);

/** Unlike `plainCommands`, this makes what it can of any line. */
export function probesIn(line: string): Probe[] {
  const parts = [{ words: [] as string[], then: '' }];
  for (const [, joint, word] of line.replace(NOT_WORDS, '$2').matchAll(PIECES)) {
    const last = parts.at(-1) as (typeof parts)[number];
    if (word) last.words.push(word.replace(/^(['"])([^]*)\1$/, '$2'));
    else if (joint && last.words.length) parts.push({ words: [], then: ((last.then = joint), '') });
  }
  const commands = parts.filter(({ words }) => words.length);
  const hides = (joint: string): boolean => joint !== '&&' && !(joint === '|' && line.includes('pipefail'));
  const searched = /^(e?grep|rg|findstr|select-string)$/.test(programOf(commands.at(-1)?.words[0] ?? ''));
  const cutShort = commands.at(-1)?.words[0] === 'head';
  return commands.flatMap(({ words }, at) => {
    const folder = folderOf(commands.slice(0, at).findLast((each) => each.words[0] === 'cd')?.words[1] ?? '');
    const masked = commands.slice(at, -1).some(({ then }) => hides(then)) || commands.at(-1)?.then === '&';
    const inner =
      INTERPRETERS.test(programOf(words[0] ?? '')) && /sh$/.test(words[0] ?? '') && /^-\w*c$/.test(words[1] ?? '');
    const editsAfter = EDITS.test(line.split(words.join(' ')).slice(1).at(-1) ?? '');
    if (inner)
      return probesIn(words[2] ?? '').map((probe) => ({
        ...probe,
        folder: probe.folder || folder,
        masked: masked || probe.masked,
      }));
    const probe = probeOf(words);
    return probe ? [{ ...probe, folder, masked, searched, cutShort, editsAfter }] : [];
  });
}
