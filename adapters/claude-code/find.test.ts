import path from 'node:path';
import { expect } from 'vitest';
import { test } from '../../testing/each-sandbox';
import { findClaude } from './find';

test('with a bare PATH it is found where its installer puts it', ({ box }) => {
  const file = box.write(path.join(box.home, '.local/bin/claude'), '');
  expect(findClaude('', { platform: 'darwin', home: box.home, env: { PATH: box.work } })).toEqual({
    command: file,
    args: [],
  });
});

test("npm's .cmd shim is run without a shell, and a miss lists the places tried", ({ box }) => {
  const machine = { platform: 'win32', home: box.home, env: { APPDATA: box.home } };
  const shim = path.join(box.home, 'npm', 'claude.cmd');
  expect(() => findClaude('', machine)).toThrow(shim);
  const [native, script] = ['claude.exe', 'cli.js'].map((name) =>
    box.write(path.join(box.home, 'npm/node_modules', name), ''),
  );
  box.write(shim, '@ECHO off\r\n"%dp0%\\node_modules\\claude.exe"   %*\r\n');
  expect(findClaude('', machine)).toEqual({ command: native, args: [] });
  box.write(shim, 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\cli.js" %*\r\n');
  expect(findClaude('', machine)).toMatchObject({ command: process.execPath, args: [script] });
});
