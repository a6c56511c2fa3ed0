// Finds and masks likely secrets, with secretlint's recommended rules.
// The rules are called directly: its engine is asynchronous, and lets a comment in the text turn them off.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { knownSecrets } from '../shared/known-secrets';
import { atOnce } from '../shared/steps';
import { isObject } from '../shared/validation';

export interface Secret {
  start: number;
  end: number;
  /** Whose rule found it, such as "github". */
  kind: string;
}

const MASK = '[secret removed]';
/** Some rules take time that grows with the square of their input, so they get it in overlapping windows. */
const WINDOW_CHARS = 32_768;
const OVERLAP_CHARS = 8192;
/** Keys that the recommended rules do not know. */
const VENDOR_KEYS = {
  stripe: /\b(?:[rs]k_live|whsec)_[a-z\d]{20,}/gi,
  google: /\bAIza[\w-]{35}/g,
  'web token': /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/g,
};
/** Settings that are named as secrets. One counts if its value looks random. Only a password may have any symbol. */
const ASSIGNMENTS = [
  /(?:api_?key|_key|secret|token|passw(?:or)?d)["']? {0,20}[=:] {0,20}["']?([\w+/=-]{16,})(?![\w(.])/gi,
  /(?:secret|passw(?:or)?d)["']? {0,20}[=:] {0,20}["'](?![$%]?\{)([^\s"']{10,200})(?=["'])/gi,
  /(?:SECRET|PASSW(?:OR)?D)=(?![$%]|\w+[.(])([^\s"']{10,200})/g,
];

let report = (_secret: Secret): void => {};

const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => {
    const kind = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    const context = {
      createTranslator: () => () => '',
      report: ({ range: [start, end] }: { range: [number, number] }) => report({ start, end, kind }),
    };
    return rule.create(context as unknown as SecretLintRuleContext, { enableIDScanRule: true });
  });

const looksRandom = (value: string): boolean => (value.match(/\d+/g)?.length ?? 0) >= 3 && /[a-z]/i.test(value);

/** In order, and not overlapping. Yields between small steps, so that the caller can pause. */
export function* scanForSecrets(text: string): Generator<void, Secret[]> {
  const found: Secret[] = [];
  // A diff's markers would break up a key that spans lines.
  const plain = text.replace(/^[+-](?=-----[A-Z]|[\w+/=]*\r?$)/gm, '\n');
  for (let at = 0; at === 0 || at + OVERLAP_CHARS < text.length; at += WINDOW_CHARS - OVERLAP_CHARS) {
    const source = { content: plain.slice(at, at + WINDOW_CHARS), filePath: '', ext: '' };
    report = ({ start, end, kind }) => void found.push({ start: at + start, end: at + end, kind });
    for (const scanner of scanners) void scanner.file?.(source as SecretLintSourceCode);
    yield;
  }
  for (const [kind, pattern] of Object.entries(VENDOR_KEYS)) {
    for (const { 0: key, index } of text.matchAll(pattern)) found.push({ start: index, end: index + key.length, kind });
    yield;
  }
  for (const pattern of ASSIGNMENTS) {
    for (const { 0: whole, 1: value = '', index } of text.matchAll(pattern)) {
      const end = index + whole.length;
      if (looksRandom(value)) found.push({ start: end - value.length, end, kind: 'key or password' });
    }
    yield;
  }
  for (const secret of knownSecrets()) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      found.push({ start: at, end: at + secret.length, kind: 'your API key' });
  }

  const joined: Secret[] = [];
  const restOfWord = /[\w+/=-]*/y;
  for (const secret of found.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && secret.end <= last.end) continue;
    // Some rules give a range that ends inside the secret.
    restOfWord.lastIndex = secret.end;
    const end = secret.end + (restOfWord.exec(text)?.[0].length ?? 0);
    if (last && secret.start <= last.end) last.end = end;
    else joined.push({ ...secret, end });
  }
  return joined;
}

export const findSecrets = (text: string): Secret[] => atOnce(scanForSecrets(text));

export function maskSecrets(text: string, secrets = findSecrets(text)): string {
  const kept = secrets.map(({ start }, at) => text.slice(secrets[at - 1]?.end ?? 0, start));
  return [...kept, text.slice(secrets.at(-1)?.end ?? 0)].join(MASK);
}

/** Masks every text in a value that is made of plain objects and lists. */
export function maskedThroughout<T>(value: T): T {
  if (typeof value === 'string') return (value.length < 10 ? value : maskSecrets(value)) as T;
  if (Array.isArray(value)) return value.map(maskedThroughout) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, maskedThroughout(item)])) as T;
}
