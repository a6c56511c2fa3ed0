import type { Row } from './row';
import { oneLine, timestamp } from './text';

const SECTIONS = ['Work Output', 'Stage Summary', 'Confidence Note'] as const;
type Section = (typeof SECTIONS)[number];

export interface StageOutput {
  /** Everything but the header, summary and confidence note. */
  work: string;
  summary: string;
  confidence: string;
  missing: Section[];
}

const HEADING = /^ {0,3}(?:#{1,6}\s*\**|\*\*)(work output|stage summary|confidence note)[\s:*#]*$/i;
const HEADER_FIELD = /^\*\*(Agent:\*\* \S+|Domain:\*\* \S+|Stage:\*\* \d+ of \d+|Completed at:\*\* \d[\w:.+ -]*)$/;

const HEADER_LINES = 100;

/** Text copied from a web page has no-break spaces. */
const plain = (line: string): string => line.replaceAll('\u00A0', ' ');

/** The lines of the protocols' header: a title and its fields. What only looks like one is the agent's own text. */
function headerLength(lines: string[]): number {
  const title = lines.findIndex((line) => line.trim());
  if (!/^# Agent .{1,80}Stage \d/.test(plain(lines[title] ?? ''))) return 0;
  let length = 0;
  for (let at = title + 1; at < lines.length; at++) {
    const line = plain(lines[at] ?? '').trim();
    if (HEADER_FIELD.test(line)) length = at + 1;
    else if (line) break;
  }
  return length;
}

/** Follows fenced code blocks line by line: given the line that would close the open one, or null, returns the next. */
export function fenceAfter(open: string | null, line: string): string | null {
  const [, indent = '', item = '', marks, rest = ''] =
    /^( *)((?:[-*+]|\d{1,9}[.)]) {1,4})?(`{3,}|~{3,})(.*)/.exec(line) ?? [];
  if (!marks) return open;
  if (open) {
    const closes = !item && !rest.trim() && marks.startsWith(open.trim()) && indent.length <= open.search(/\S/) + 3;
    return closes ? null : open;
  }
  if (indent.length > 3 || (marks.startsWith('`') && rest.includes('`'))) return null;
  return item ? ' '.repeat(indent.length + item.length) + marks : marks;
}

/** Less the blank lines and rules at either end. */
function trimRules(text: string): string {
  let start = 0;
  for (const rule = /\s*-{3,}[^\S\n]*(?:\n|$)/y; rule.test(text);) start = rule.lastIndex;
  let body = text.slice(start).trimEnd();
  for (let at; /^-{3,}$/.test(body.slice((at = body.lastIndexOf('\n') + 1)).trim());)
    body = body.slice(0, at).trimEnd();
  if (!body) return '';
  const end = text.indexOf('\n', start + body.length);
  return text.slice(start + body.lastIndexOf('\n', body.search(/\S/)) + 1, end < 0 ? undefined : end);
}

/** A line that may be a heading or a fence. The others are never looked at one by one: there can be millions. */
const NOTABLE_LINE = /\n(?:[ \u00A0]{0,3}(?:#|\*\*)| *(?:[-*+\d.)]{1,10} {1,4})?(?:```|~~~))[^\n]*/g;

/** Splits a stage's file into its sections. No text is dropped: what belongs to none counts as work. */
export function parseStageOutput(written: string): StageOutput {
  const parts: Record<Section, string> = { 'Work Output': '', 'Stage Summary': '', 'Confidence Note': '' };
  const named = new Set<Section>();
  let current: Section = 'Work Output';
  let fence: string | null = null;
  const text = `\n${written.includes('\r') ? written.replace(/\r\n?/g, '\n') : written}`;
  const top = text.split('\n', HEADER_LINES);
  const header = top.slice(0, headerLength(top)).join('\n').length;
  let from = header;
  for (const { 0: match, index } of text.matchAll(NOTABLE_LINE)) {
    if (index < header) continue;
    const line = match.slice(1);
    const title = fence ? undefined : HEADING.exec(plain(line))?.[1]?.toLowerCase();
    const section = title && SECTIONS.find((name) => name.toLowerCase() === title);
    if (section || (!fence && current !== 'Work Output' && /^#{1,2} /.test(line))) {
      parts[current] += text.slice(from, index);
      from = section ? index + match.length : index;
      current = section || 'Work Output';
    }
    if (section) named.add(section);
    else fence = fenceAfter(fence, line);
  }
  parts[current] += text.slice(from);
  const [work = '', summary = '', confidence = ''] = SECTIONS.map((name) => trimRules(parts[name]));
  const missing = SECTIONS.filter((name, at) => !named.has(name) || ![work, summary, confidence][at]);
  return { work, summary, confidence, missing };
}

export interface Submission {
  output: string;
  summary?: string | undefined;
  confidence?: string | undefined;
}

/** An open code block would swallow the sections after it. */
function closeFence(text: string): string {
  const open = text.split(/\r\n?|\n/).reduce(fenceAfter, null);
  return open ? `${text}\n${open}` : text;
}

/** The protocols' file for a stage. A section that the agent did not write stays empty; none is made up. */
export function composeStageOutput(row: Row, submission: Submission, now: number): string {
  const given = parseStageOutput(submission.output);
  const both = (first: string, second = ''): string =>
    [...new Set([first, second.trim()])].map(closeFence).join('\n\n').trim();
  const bodies = [
    closeFence(given.work),
    both(given.summary, submission.summary),
    both(given.confidence, submission.confidence),
  ];
  const header = [
    `# Agent ${row.agent_id}, Stage ${row.stage}: ${oneLine(row.stage_label)}`,
    `**Agent:** ${row.agent_id}`,
    `**Domain:** ${row.domain}`,
    `**Stage:** ${row.stage} of ${row.total_stages}`,
    `**Completed at:** ${timestamp(now)}`,
  ].join('\n');
  return `${[header, ...SECTIONS.map((name, at) => `## ${name}\n\n${bodies[at]}`)].join('\n\n---\n\n')}\n`;
}
