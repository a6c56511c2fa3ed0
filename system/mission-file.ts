import fs from 'node:fs';
import path from 'node:path';
import { Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { spelled } from '../shared/as-typed';
import { LIMITS } from '../shared/limits';
import { parseLooseJson } from '../shared/loose-json';
import { asTyped } from '../shared/mission/as-typed';
import { checkMission } from '../shared/mission/check';
import { usesWorktrees } from '../shared/mission/implied';
import { runnerFaults } from '../shared/mission/runners';
import type { Fault, Mission } from '../shared/mission/schema';
import { messageOf, NOT_UNICODE, unfenced } from '../shared/text';
import { readNamedFile } from '../state/read';
import { expandHome, loadSettings } from '../state/settings-file';
import { writeAtomic } from '../state/write';
import { openRepository, startingCommit } from './git/repository';
import { carryComments, restoreText } from './mission-yaml';

const MOST_NOTES = 20;

export interface Checked {
  /** With its workspace made absolute. Null when the shape is wrong. */
  mission: Mission | null;
  faults: Fault[];
  /** The workspace before that. */
  asWritten?: string;
  /** The lines where a comment may have been meant as text, or the reverse. */
  notes?: string[];
}

/** Checks a mission and its workspace, which is relative to `dir`. */
export async function inspectMission(value: unknown, dir: string): Promise<Checked> {
  const { mission, faults } = checkMission(asTyped(value));
  if (!mission) return { mission, faults };
  faults.push(...runnerFaults(mission, loadSettings().settings.runners));
  const workspace = path.resolve(dir, expandHome(mission.workspace.replaceAll('\\', '/')));
  const fault = (message: string): number => faults.push({ path: ['workspace'], message });
  if (!fs.existsSync(workspace) || !fs.statSync(workspace).isDirectory())
    fault(`The workspace ${workspace} is not a folder that exists.`);
  else if (usesWorktrees(mission))
    await openRepository(workspace)
      .then(startingCommit)
      .catch((error: unknown) => fault(messageOf(error)));
  return { mission: { ...mission, workspace }, faults, asWritten: mission.workspace };
}

/** Where the deepest part of a path that exists in the file begins. */
function offsetOf(document: Document, faultPath: Fault['path']): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of faultPath) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && spelled([String(part)], String(key.value)))
      : undefined;
    const marker = pair?.key ?? (isSeq(node) ? node.items[Number(part)] : undefined);
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

/** A repeated key or, in YAML, an alias with no anchor, for which the parser would give no line. */
function firstSlip(document: Document, isJson: boolean): { message: string; offset: number } | undefined {
  const slips: { message: string; offset: number }[] = [];
  const anchors = new Set<string | undefined>();
  visit(document, {
    Node(_at, node) {
      const slip = (message: string, { range } = node): number => slips.push({ message, offset: range?.[0] ?? 0 });
      anchors.add(node.anchor);
      if (!isJson && isAlias(node) && !anchors.has(node.source)) slip(`YAML reads *${node.source} as an alias.`);
      const seen = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) slip('This key is given twice, and keys must be unique.', key);
        seen.add(key.value);
      }
    },
  });
  return slips[0];
}

function adviceOn(line: string, above: string): string {
  if (/\*|[./]\{/.test(line)) return ' Put quotes around a pattern that starts with * or !, or holds braces.';
  return /\S +#\S/.test(`${above}\n${line}`) ? ' Put quotes around text that holds a #.' : '';
}

/** JSON is YAML too, so one parser gives the lines for both. */
function parseFile(file: string) {
  // Text copied from a web page is indented with no-break spaces, which YAML would take for letters.
  const text = unfenced(readNamedFile(file, LIMITS.missionBytes).replace(/\r\n?/g, '\n')).replaceAll('\u00A0', ' ');
  const lineCounter = new LineCounter();
  // The failsafe schema keeps every scalar as typed: an id of 01 or a label of 1.10 is not turned into a number.
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    // Its own check takes time that grows with the square of a map's size.
    uniqueKeys: false,
    schema: 'failsafe',
    customTags: ['null'],
    logLevel: 'error',
  });
  return { text, document, lineCounter };
}

export async function loadMission(file: string): Promise<Checked> {
  const { text, document, lineCounter } = parseFile(file);
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const refused = (message: string, offset?: number): Checked => ({
    mission: null,
    faults: [{ path: [], message, line: offset === undefined ? undefined : lineAt(offset) }],
  });
  if (text.includes(NOT_UNICODE))
    return refused('This is not UTF-8 or UTF-16 text. Save the file as UTF-8.', text.indexOf(NOT_UNICODE));
  if (!text.trim()) return refused('The file is empty.');
  const isJson = /\.json[c5]?$/i.test(file);
  const doubts = isJson ? [] : restoreText(document, text);
  const [error] = isJson ? [] : document.errors;
  const slip = error ? { message: `${error.message}.`, offset: error.pos[0] } : firstSlip(document, isJson);
  if (slip) {
    const [above = '', line = ''] = ['', ...text.split('\n')].slice(lineAt(slip.offset) - 1);
    return refused(`${slip.message}${adviceOn(line, above)}`, slip.offset);
  }

  // YAML reads an unquoted !pattern as a tag with no value.
  visit(document, { Scalar: (_at, node) => void (node.tag?.startsWith('!') && (node.value ||= node.tag)) });
  let value: unknown;
  try {
    value = isJson ? parseLooseJson(text) : document.toJS();
  } catch (cause) {
    return refused(`It cannot be read: ${messageOf(cause)}.`);
  }
  const { mission, faults, asWritten } = await inspectMission(value, path.dirname(path.resolve(file)));
  return {
    mission,
    faults: faults.map((fault) => ({ ...fault, line: lineAt(offsetOf(document, fault.path)) })),
    asWritten,
    notes: [
      ...doubts.slice(0, MOST_NOTES).map(({ offset, message }) => `Line ${lineAt(offset)}: ${message}`),
      ...(doubts.length > MOST_NOTES ? [`${doubts.length - MOST_NOTES} more lines have such a #.`] : []),
    ],
  };
}

function asYaml(mission: Mission, earlierFile: string | undefined): string {
  const document = new Document(mission);
  if (earlierFile && /\.ya?ml$/i.test(earlierFile) && fs.existsSync(earlierFile)) {
    const { text, document: earlier } = parseFile(earlierFile);
    restoreText(earlier, text);
    carryComments(earlier, document);
  }
  return document.toString();
}

/** `earlierFile` is the file that it was opened from, whose comments it keeps. */
export function writeMission(file: string, mission: Mission, earlierFile?: string): void {
  const text = /\.json$/i.test(file) ? `${JSON.stringify(mission, null, 2)}\n` : asYaml(mission, earlierFile);
  writeAtomic(file, text, { mode: 0o644 });
}
