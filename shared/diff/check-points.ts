// Changes to what a check runs, or to how strict it is.
import { isComment, pointAt, quoted, unmatched, withSections, type Edit } from './edit';
import { isCi, isTest, nameOf } from './file-kinds';
import type { Line } from './lines';
import { packageEntries } from './package-json';
import type { Point } from './views';

const CHECK_WORD = /test|spec|lint|check|verify|build|unit|e2e|cover|^(ci|tsc|types|all)$/i;
const RUNNER_CONFIG =
  /^((jest|vitest|playwright|cypress|karma|ava|wdio)\.(config|conf|workspace|setup)\.\w+|\.(mocharc|nycrc|c8rc)(\.\w+)?|(pytest|tox)\.ini|noxfile\.py|\.coveragerc|\.rspec|nextest\.toml|phpunit\.xml(\.dist)?|testng\.xml|junit-platform\.properties|xunit\.runner\.json|.*\.runsettings)$/;
const LINT_CONFIG =
  /^(eslint\.config\.\w+|\.(eslintrc|oxlintrc|golangci|rubocop)(\.\w+)?|\.eslintignore|biome\.jsonc?|tsconfig(\.\w+)?\.json|\.?(ruff|clippy)\.toml|\.flake8|mypy\.ini|\.?pylintrc)$/;
const TASK_FILES: [RegExp, string][] = [
  [/^(GNUm|[Mm])akefile$|\.mk$/, 'make'],
  [/^\.?[Jj]ustfile$/, 'just'],
  [/^Rakefile$/, 'rake'],
  [/^Taskfile\.ya?ml$/, 'task'],
];
/** Files that do much else too, each with the lines in it that decide which tests run. */
const TEST_SETTINGS: [RegExp, RegExp][] = [
  [
    /^(pyproject\.toml|setup\.cfg)$/,
    /^\s*(addopts|testpaths|norecursedirs|python_(files|functions|classes)|fail_under)\s*=/,
  ],
  [
    /^conftest\.py$/,
    /collect_ignore|pytest_(collection_modifyitems|ignore_collect|sessionfinish|runtest_makereport)|mark\.skip/,
  ],
  [/^pom\.xml$/, /<(skip(Tests|ITs)?|maven\.test\.\w+|testFailureIgnore|exclude|excludedGroups)>/],
  [/\.gradle(\.kts)?$/, /ignoreFailures|exclude(TestsMatching|Tags)|\benabled ?=? ?false|onlyIf|exclude ?\(?['"]\*/],
  [/^Cargo\.toml$/, /^\s*(test|doctest|harness|autotests)\s*=\s*false/],
  [/\.([cf]sproj|vbproj|props)$/, /<(IsTestProject>\s*false|Compile Remove|VSTestTestCaseFilter)/],
  [/^(spec|rails|test)_helper\.rb$/, /filter_run|exclude_pattern|\bexit\b/],
  [/^vite\.config\.\w+$/, /passWithNoTests|\b(include|exclude):.*(test|spec)/],
  [/^package\.json$/, /"(testPathIgnorePatterns|testMatch|testRegex|passWithNoTests|coverageThreshold)"/],
];
/** What keeps tests from running or from failing. It counts even in a file that is new. */
const LENIENT =
  /\|\|\s*(true|:|exit 0)|\bexit 0\b|passWithNoTests|exclude|ignore|deselect|\bskip|^\s*(true|echo\b[^&;|]*)$/i;

const wordsOf = (commands: string[]): Set<string> =>
  new Set(
    commands
      .flatMap((command) => command.replaceAll('\\', '/').split(/[\s"'`;&|()=]+/))
      .map((word) => word.replace(/^\.\//, '')),
  );

function scriptPoints(edit: Edit, words: Set<string>): Point[] {
  const { path, status } = edit.file;
  const [before = [], after = []] = [edit.removed, edit.added].map((lines) => packageEntries(edit, lines, 'scripts'));
  const isCheck = (name: string): boolean => CHECK_WORD.test(name) || words.has(name.replace(/^(pre|post)/, ''));
  const changed = before.map(({ name, line }) => {
    const now = after.find((script) => script.name === name);
    const text = `The script ${quoted(name)} is ${now ? `changed to ${quoted(now.value)}` : 'removed'}.`;
    return pointAt(path, now?.line ?? line, 'check-script', isCheck(name), text);
  });
  const fresh = unmatched(after, before, ({ name }) => name)
    .filter(({ name }) => isCheck(name))
    .map(({ name, value, line }) => {
      const wraps = status !== 'added' && /^(pre|post)/.test(name) && isCheck(name.replace(/^(pre|post)/, ''));
      const text = `The script ${quoted(name)} is new: ${quoted(value)}.`;
      return pointAt(path, line, 'check-script', wraps || (/test/.test(name) && LENIENT.test(value)), text);
    });
  return [...changed, ...fresh];
}

/** Whether a line of a Makefile or its like is known to belong to a target that no check uses. */
function isInOtherTarget({ lines }: Edit, line: Line, words: Set<string>): boolean {
  if (/^\.PHONY/.test(line.text)) return true;
  const opening = lines.slice(0, lines.indexOf(line) + 1).findLast((each) => !each || /^\S/.test(each.text));
  const target = opening && /^([\w./-]+)\s*:(?!=)/.exec(opening.text)?.[1];
  return Boolean(target && !CHECK_WORD.test(target) && !words.has(target));
}

export function checkPoints(edit: Edit, commands: string[]): Point[] {
  const { path, oldPath, status } = edit.file;
  const name = nameOf(oldPath ?? path);
  const words = wordsOf(commands);
  const lines = [...edit.added, ...edit.removed].filter((line) => !isComment(line));
  if (!lines.length && !oldPath) return [];
  const point = (undermines: boolean, what: string, line = lines[0]): Point[] => [
    pointAt(path, line, 'check-script', undermines, `${what} ${status === 'added' ? 'new' : status}.`),
  ];
  const weakens = status !== 'added' || lines.some(({ text }) => LENIENT.test(text));

  // A command runs in the agent's folder, which may lie below the top of the repository.
  const isNamed = [...words].some((word) => /[./]|^\w+w$/.test(word) && `/${oldPath ?? path}`.endsWith(`/${word}`));
  // Naming a test or a source file, as in `pytest tests/test_a.py`, does not make it the check's script.
  const isScript = /\.(sh|bash|ps1|bat|cmd)$|^[^.]+$/.test(name) || /(^|\/)(\.?ci|scripts?|bin|tools)\//.test(path);
  const isRun = commands.some((command) =>
    command
      .replaceAll('\\', '/')
      .split(/&&|\|\||;/)
      .some((part) => {
        const [program = '', first = ''] = part.trim().split(/\s+/);
        return nameOf(/^(node|tsx|bun|python3?|py|ruby|perl)$/.test(program) ? first : program) === name;
      }),
  );
  if (isNamed && (isScript || (isRun && !isTest(path)))) return point(true, 'A script that the check runs is');
  if (isCi(oldPath ?? path))
    return [
      pointAt(
        path,
        lines[0],
        'ci',
        false,
        `The project's automated checks are ${status === 'added' ? 'added to' : 'changed'}.`,
      ),
    ];
  if (RUNNER_CONFIG.test(name)) return point(weakens, "The test runner's settings are");
  if (LINT_CONFIG.test(name))
    return point(
      status !== 'added' && commands.some((each) => /lint|tsc|type|ruff|clippy|mypy|flake8|rubocop|biome/.test(each)),
      'The settings of a linter or compiler are',
    );

  const tool = TASK_FILES.find(([pattern]) => pattern.test(name))?.[1];
  if (tool) {
    const line = lines.slice(0, 200).find((each) => !isInOtherTarget(edit, each, words));
    return point(Boolean(line) && (words.has(tool) || !commands.length) && weakens, `What ${tool} runs is`, line);
  }
  const setting = TEST_SETTINGS.find(([pattern]) => pattern.test(name))?.[1];
  const sections = /^(pyproject\.toml|setup\.cfg)$/.test(name) ? withSections(edit) : null;
  const line = setting && lines.find((each) => setting.test(each.text) || /pytest/.test(sections?.get(each) ?? ''));
  return [
    ...(name === 'package.json' ? scriptPoints(edit, words) : []),
    ...(line
      ? [
          pointAt(
            path,
            line,
            'check-script',
            weakens,
            `A setting for which tests run is changed: ${quoted(line.text)}.`,
          ),
        ]
      : []),
  ];
}
