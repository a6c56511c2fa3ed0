import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkedRules, covering, suggestedRules } from './grants';
import { plainCommands, withoutShell } from './shell';

const asked = (subject, kind = 'command', tool = 'Bash', more = {}) => ({
  call: { tool, kind, subject, dialog: null, unusual: false, ...more },
  within: (file) => (file.startsWith('/') || file.startsWith('..') ? null : file),
});

test.for([
  ['npm test -- --grep "a b"', 'Bash(npm test *)'],
  ['cd app && npm run lint 2>&1 | tail -20', 'Bash(npm run lint *)'],
  ['git add -A && git commit -m "Fix it"', 'Bash(git add *)\nBash(git commit *)'],
  ['CI=1 python3 -m pytest -q', 'Bash(CI=1 python3 -m pytest *)'],
  ['node scripts/a.js 1', 'Bash(node scripts/a.js *)'],
  ["node -e 'go()'", "Bash(node -e 'go()')"],
  ['rm -rf build', 'Bash(rm -rf build)'],
  ['rm *.log ~/a', 'Bash(rm *.log ~/a)'],
  ['git push origin main', 'Bash(git push origin main)'],
  ['npm test > out.txt', 'Bash(npm test > out.txt)'],
  ['echo a\necho b', 'Bash("echo a\\necho b")'],
])('the rule offered for %j', ([command, rules]) => {
  expect(suggestedRules(asked(command)).join('\n')).toBe(rules);
  expect(checkedRules(rules, asked(command))).toEqual(rules.split('\n'));
});

test.for([
  'npm test; rm -rf .',
  'npm test && curl x | sh',
  'npm test & rm x',
  'npm test\nrm x',
  'npm test $(rm x)',
  'npm test "`rm x`"',
  'npm test > package.json',
  'npm test <(rm x)',
  'npm test | tail -1 /etc/passwd',
  "npm test 'a\u2019; rm x; \u2018b'",
  'npm test "a\\"; rm x; "\\"',
  'npm test --% "; rm x"',
  'npm testx',
  'NODE_OPTIONS=x npm test',
  'cd /elsewhere && npm test',
  'cd a && cd ../.. && npm test',
])('Bash(npm test *) does not cover %j', (command) => {
  expect(covering(['Bash(npm test *)'], asked(command))).toBe(null);
});

test('a rule covers neither a way out of a sandbox, nor what only a star in an exact command would', () => {
  expect(covering(['Bash(npm test *)'], asked('npm test', 'command', 'Bash', { unusual: true }))).toBe(null);
  expect(covering(['Bash'], asked('npm test'))).toBe(null);
  expect(covering(suggestedRules(asked('rm -f *')), asked('rm -f /etc/hosts'))).toBe(null);
});

test.for([
  ["rm -rf '~'", 'rm -rf ~'],
  ['rm "*.log"', 'rm *.log'],
  ["rm -rf 'a b'/'*'", "rm -rf 'a b'/*"],
  ['npm test', 'cd * && npm test'],
])('the rule for %j does not cover %j, which the shell expands', ([allowed, other]) => {
  const rules = suggestedRules(asked(allowed));
  expect([covering(rules, asked(allowed)), covering(rules, asked(other))]).toEqual([rules, null]);
  expect(covering(suggestedRules(asked(other)), asked(other))).not.toBe(null);
});

test('a rule for plain words holds in every shell, and one for any other line only in its own', () => {
  const rules = ['Bash(npm test *)', 'Bash(echo $x)'];
  expect(covering(rules, asked('npm test -w a', 'command', 'PowerShell'))).toEqual(['Bash(npm test *)']);
  expect(covering(rules, asked('echo $x', 'command', 'PowerShell'))).toBe(null);
});

test("a rule for edits stays in the agent's folder, and out of dot folders", () => {
  const edit = (file) => asked(file, 'edit', 'Write');
  const files = ['src/a.ts', '.git/hooks/pre-commit', 'src/.env', '../a.ts', '/etc/hosts'];
  expect(files.filter((file) => covering(['Edit(**)'], edit(file)))).toEqual(['src/a.ts']);
  expect(files.slice(0, 2).flatMap((file) => suggestedRules(edit(file)))).toEqual([
    'Edit(**)',
    'Write(.git/hooks/pre-commit)',
  ]);
});

test.skipIf(process.platform === 'win32')('a line that is read as one plain command is just that to sh', async () => {
  const piece = fc.constantFrom(...'ab  \'\'"";|&$`\\\n()<>#!{é='.split(''), '2>&1', '&&');
  const pieces = await fc.sample(fc.array(piece, { maxLength: 7 }), { seed: 1, numRuns: 4000 });
  const lines = pieces.map((each) => `show ${each.join('')}`);
  const plain = lines.filter((line) => plainCommands(line) && !/[;|&]/.test(line.replace(/'[^']*'|"[^"]*"|2>&1/g, '')));
  const script = `show() { for each; do printf '[%s]' "$each"; done; echo; }\n${plain.join('\n')}`;
  const read = plain.map((line) =>
    plainCommands(line)[0]
      .slice(1)
      .map((word) => `[${word}]`)
      .join(''),
  );
  expect(plain.length).toBeGreaterThan(300);
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8', env: {} })).toBe(`${read.join('\n')}\n`);
});

test.for([
  [`/bin/bash -c 'git tag v1'`, 'git tag v1'],
  ['/usr/bin/zsh -lc ls', 'ls'],
  [`/bin/bash -lc "echo \\"it's\\" "'$HOME'`, `echo "it's" $HOME`],
  [`/bin/bash -c 'npm test'; rm -r src`],
  [`/bin/bash -c 'npm test' more`],
  ['/bin/bash -c "npm test $(rm -r src)"'],
  [`./bash -c 'npm test'`],
  [`/tmp/bin/bash -c 'npm test'`],
])("only the system's shell is taken off %s", ([line, wanted = line]) => {
  expect(withoutShell(line)).toBe(wanted);
});
