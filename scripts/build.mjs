// Bundles everything into dist/. Nothing in node_modules is needed at run time.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { drawTrayIcons } from './icons.mjs';
import { writeNotices } from './notices.mjs';
import { writePdfData } from './pdf-data.mjs';

process.chdir(path.dirname(import.meta.dirname));
fs.rmSync('dist', { recursive: true, force: true });

const forNode = (name, input) =>
  build({
    input,
    platform: 'node',
    external: ['electron'],
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: `dist/${name}`,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // The ES module loader is slower to start than require, and cannot read from an asar archive under plain Node.
      dynamicImportInCjs: false,
      minify: true,
      sourcemap: true,
      postBanner: ({ name: chunk, isEntry }) => (isEntry && chunk === 'cli' ? '#!/usr/bin/env node' : ''),
    },
  });

const bundles = await Promise.all([
  forNode('main', { index: 'main/index.ts' }),
  forNode('preload', { index: 'preload/index.ts' }),
  forNode('agent', { cli: 'agent/cli.ts' }),
  forNode('agent', { unseal: 'agent/unseal.ts' }),
  forNode('agent', { listener: 'agent/listener.ts' }),
  forNode('agent', { 'self-test': 'supervisor/self-test.ts' }),
  forNode('agent', { driver: 'agent/driver.ts' }),
  forNode('agent', { relay: 'agent/relay.ts' }),
  forNode('agent', { demo: 'agent/demo.ts' }),
  forNode('agent', { 'worker-guard': 'agent/worker-guard.ts' }),
  build({
    input: { index: 'renderer/index.tsx', 'colour-worker': 'renderer/review/colour-worker.ts' },
    platform: 'browser',
    checks: { moduleLevelDirective: false },
    transform: { define: { 'process.env.NODE_ENV': '"production"' } },
    output: { dir: 'dist/renderer', format: 'esm', minify: true, sourcemap: true },
  }),
  build({
    input: {
      'markdown-worker': 'renderer/pane/markdown-worker.ts',
      'diagram-worker': 'renderer/attachments/diagram-worker.ts',
      'pdf-worker': 'pdfjs-dist/legacy/build/pdf.worker.mjs',
    },
    platform: 'browser',
    // A worker has no document, which some libraries' browser builds use.
    resolve: { conditionNames: ['worker', 'browser', 'import', 'default'] },
    output: { dir: 'dist/renderer', format: 'esm', minify: true, chunkFileNames: 'worker-[name]-[hash].js' },
  }),
]);
writePdfData('dist/renderer');

// The page's own styles, then those of the shared controls, then each view's.
const rank = (name) =>
  name === 'index.css' ? 0 : path.dirname(name) === 'ui' ? 1 : path.dirname(name) === '.' ? 2 : 3;
const styles = fs
  .readdirSync('renderer', { recursive: true })
  .filter((name) => name.endsWith('.css'))
  .toSorted((a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en'));
fs.writeFileSync(
  'dist/renderer/styles.css',
  styles.map((name) => fs.readFileSync(`renderer/${name}`, 'utf8')).join('\n'),
);
fs.copyFileSync('renderer/index.html', 'dist/renderer/index.html');
await fs.promises.cp('adapters/claude-code/plugin-template', 'dist/plugin', { recursive: true });
fs.copyFileSync('adapters/acp/terminals/opencode-plugin.js', 'dist/plugin/opencode.js');
fs.chmodSync('dist/agent/cli.cjs', 0o755);
drawTrayIcons('dist/icons');
writeNotices('dist/third-party-notices.txt', bundles);
