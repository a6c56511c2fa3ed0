import Ajv from 'ajv';
import schema from 'app-builder-lib/scheme.json';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../testing/sandbox';

const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
const config = parse(read('electron-builder.yml'));

test("the builder configuration fits electron-builder's schema, and a misspelt key would not", () => {
  const validate = new Ajv({ strict: false }).compile(schema);
  expect(validate(config), JSON.stringify(validate.errors)).toBe(true);
  expect(validate({ ...config, nsis: { perMachin: false } })).toBe(false);
});

test('every file that it names exists', () => {
  const { win, nsis, mac, linux } = config;
  const files = [win.icon, nsis.include, mac.icon, mac.entitlements, mac.entitlementsInherit, linux.icon];
  expect(files.filter((name) => !fs.existsSync(path.join(ROOT, name)))).toEqual([]);
});

test('the app id, desktop name and version agree wherever they stand', () => {
  const { version, desktopName } = JSON.parse(read('package.json'));
  expect(read('main/index.ts')).toContain(`APP_ID = '${config.appId}'`);
  expect(desktopName).toBe(`${config.linux.executableName}.desktop`);
  expect(JSON.parse(read('adapters/claude-code/plugin-template/.claude-plugin/plugin.json')).version).toBe(version);
});
