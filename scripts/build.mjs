// Bundles everything into dist/. Nothing in node_modules is needed at run time.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { writeCodeCache } from './code-cache.mjs';
import { drawTrayIcons } from './icons.mjs';
import { writeNotices } from './notices.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
fs.rmSync('dist', { recursive: true, force: true });

const forNode = (name, input) =>
  build({
    input,
    platform: 'node',
    external: ['electron'],
    // These two load Node's streams and assert at each CLI call. graceful-fs changes no call that the lock makes.
    resolve: { alias: { 'graceful-fs': 'node:fs', 'signal-exit': path.resolve('scripts/no-exit-hook.cjs') } },
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: `dist/${name}`,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // The ES module loader is slower to start than require, and cannot read from an asar archive under plain Node.
      dynamicImportInCjs: false,
      minify: true,
      postBanner: ({ name: chunk, isEntry }) => (isEntry && chunk === 'cli' ? '#!/usr/bin/env node' : ''),
    },
  });

const bundles = await Promise.all([
  forNode('main', { index: 'main/index.ts' }),
  forNode('preload', { index: 'preload/index.ts' }),
  forNode('agent', { cli: 'agent/cli-launcher.ts' }),
  forNode('agent', { verbs: 'agent/cli.ts' }),
  forNode('agent', { unseal: 'agent/unseal.ts' }),
  forNode('agent', { demo: 'agent/demo.ts' }),
  forNode('agent', { 'worker-guard': 'agent/worker-guard.ts' }),
  build({
    input: { index: 'renderer/index.tsx' },
    platform: 'browser',
    transform: { define: { 'process.env.NODE_ENV': '"production"' } },
    output: { dir: 'dist/renderer', format: 'esm', minify: true },
  }),
]);

const styles = fs
  .readdirSync('renderer/styles')
  .toSorted()
  .map((name) => fs.readFileSync(`renderer/styles/${name}`, 'utf8'));
fs.writeFileSync('dist/renderer/styles.css', styles.join('\n'));
fs.copyFileSync('renderer/index.html', 'dist/renderer/index.html');
await fs.promises.cp('plugin', 'dist/plugin', { recursive: true });
fs.chmodSync('dist/agent/cli.cjs', 0o755);
writeCodeCache('dist/agent/cli.cjs');
drawTrayIcons('dist/icons');
writeNotices('dist/third-party-notices.txt', bundles);
