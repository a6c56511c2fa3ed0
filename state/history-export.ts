import fs from 'node:fs';
import path from 'node:path';
import { evidenceText } from '../shared/evidence/wording';
import { EVENT_FORMAT, type HistoryEntry } from '../shared/history';
import { aftermath, decisionWords, kindOf } from '../shared/history-wording';
import type { Request } from '../shared/ipc';
import { noLongerStored } from '../shared/storage';
import { fenced, timestamp } from '../shared/text';
import { findingsText } from '../shared/verdict';
import { exportCopies } from './attachments/export';
import type { GateContent } from './gate-content';
import type { History } from './history';
import { maskedThroughout } from './secrets';
import { renameWithRetry, writeFailure } from './write';

/** Agents' text goes only inside fences, so it stays text in whatever renders the export. */
function asMarkdown(entry: HistoryEntry, content: GateContent | null, attachments: string[]): string {
  const { review, findings } = entry;
  const part = (title: string, text: string | null | undefined, language?: string): string =>
    text ? `### ${title}\n\n${fenced(text, language)}\n\n` : '';
  return [
    `## \`${entry.agentId.replace(/[`\n]/g, '')}\`, ${entry.outcome === 'landed' ? 'combined code' : `stage ${entry.stage}`}: ${decisionWords(entry)}\n\n`,
    `Opened ${timestamp(entry.openedAt)}. ${decisionWords(entry)}${aftermath(entry)}\n\n`,
    part('Task and stage', `${entry.task}\n${entry.label}`),
    part('Note', entry.note),
    part(`Verdict: ${review?.verdict}`, review && `${review.notes}\n\nBy ${review.by}.`),
    part('Findings', findingsText(findings), 'markdown'),
    part('Evidence', evidenceText(entry.evidence)),
    part(
      'Content shown',
      content ? (content.problem ?? content.text) : kindOf(entry) === 'gate' ? noLongerStored('The copy') : null,
      'markdown',
    ),
    part('Attachments', attachments.join('\n')),
    part('Code changes', content?.diff, 'diff'),
  ].join('');
}

export const attachmentsBeside = (file: string): string =>
  path.join(path.dirname(file), `${path.parse(file).name}-attachments`);

/** Writes the matching gates, newest first, a page at a time. Returns how many there were. */
export function exportHistory(
  history: History,
  file: string,
  { format, query, deep, kind }: Request<'exportHistory'>,
): Promise<number> {
  function* pages(): Generator<HistoryEntry[]> {
    let cursor: number | null = null;
    do {
      const page = history.search(query, cursor, deep, kind);
      yield page.entries;
      cursor = page.cursor;
    } while (cursor !== null);
  }
  return exportEntries(history, file, format, pages());
}

/** Writes entries with their content, and their attachments beside the file. Returns how many there were. */
export async function exportEntries(
  history: History,
  file: string,
  format: Request<'exportHistory'>['format'],
  pages: Iterable<HistoryEntry[]>,
): Promise<number> {
  const written = new Set<string>();
  async function* text(): AsyncGenerator<string> {
    yield format === 'md' ? '# AgenticOS history\n\n' : '[';
    for (const page of pages) {
      let chunk = '';
      // What an earlier version stored was not masked.
      for (const entry of page.map(maskedThroughout)) {
        const name = `${entry.id}:${entry.hash}`;
        if (written.has(name)) continue;
        const content = maskedThroughout(history.content(entry.hash));
        const attachments = await exportCopies(history.folder, content?.files?.attached ?? [], attachmentsBeside(file));
        chunk +=
          format === 'md'
            ? asMarkdown(entry, content, attachments)
            : `${written.size ? ',' : ''}\n${JSON.stringify({ version: EVENT_FORMAT.version, ...entry, content, attachments })}`;
        written.add(name);
      }
      yield chunk;
    }
    if (format === 'json') yield '\n]\n';
  }

  const temp = `${file}.${process.pid}.tmp`;
  try {
    await fs.promises.writeFile(temp, text(), { mode: 0o600 });
    renameWithRetry(temp, file);
  } catch (error) {
    if (fs.existsSync(temp)) fs.rmSync(temp);
    throw writeFailure(file, error);
  }
  return written.size;
}
