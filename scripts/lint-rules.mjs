// The project's own lint rules. docs/architecture.md gives the reasons.
import path from 'node:path';

const ROOT = path.dirname(import.meta.dirname);
const BELOW = ['shared', 'state', 'system'];
const DOORS = /^adapters\/[^/]+$/;

/** What each folder may import besides itself: other folders, their public files, and the runtimes. */
const LAYERS = {
  shared: [],
  state: ['shared', 'node'],
  system: ['shared', 'state', 'node'],
  adapters: [...BELOW, 'node'],
  supervisor: [...BELOW, DOORS, 'node'],
  agent: [...BELOW, DOORS, 'node'],
  main: [...BELOW, DOORS, /^supervisor\/index$/, 'node', 'electron'],
  preload: ['shared', 'electron'],
  renderer: ['shared', 'react'],
};
const RUNTIMES = { node: /^node:/, electron: /^electron$/, react: /^react(-dom)?($|\/)/ };

/** The names that users type or have stored, which the manual fixes. */
const PUBLIC_NAMES = /\bclaudePath\b|['"]claude['"]|\bclaude:|ClaudeSkills/g;

const fromRoot = (file) => path.relative(ROOT, file).replaceAll('\\', '/');

const layers = {
  create(context) {
    const own = fromRoot(context.filename).split('/')[0];
    function check({ source }) {
      const name = source?.value;
      if (typeof name !== 'string') return;
      const target = name.startsWith('.')
        ? fromRoot(path.resolve(context.filename, '..', name))
        : Object.keys(RUNTIMES).find((runtime) => RUNTIMES[runtime].test(name));
      const folder = target?.split('/')[0];
      if (!(folder in LAYERS || folder in RUNTIMES) || folder === own) return;
      if (!LAYERS[own].some((each) => each === folder || each.test?.(target)))
        context.report({ node: source, message: `${own}/ may not import ${target}: see docs/architecture.md.` });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

const neutral = {
  create: (context) => ({
    Program(node) {
      if (/^(adapters\/|shared\/runners\.ts)/.test(fromRoot(context.filename))) return;
      const found = /.*([Cc]laude(?!-haiku)|CLAUDE|[Cc]odex|[Gg]emini|opencode|OpenCode).*/.exec(
        context.sourceCode.text.replace(PUBLIC_NAMES, ''),
      );
      if (found) context.report({ node, message: `Only its adapter may know an agent program: ${found[0].trim()}` });
    },
  }),
};

export default { meta: { name: 'agenticos' }, rules: { layers, neutral } };
