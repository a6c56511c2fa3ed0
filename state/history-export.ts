import fs from 'node:fs';
import path from 'node:path';
import { evidenceText } from '../shared/evidence/wording';
import { EVENT_FORMAT, type HistoryEntry } from '../shared/history';
import { aftermath, decisionWords } from '../shared/history-wording';
import type { Request } from '../shared/ipc';
import { keyOf } from '../shared/names';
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
    part('Content shown', content?.problem ?? content?.text, 'markdown'),
    part('Attachments', attachments.join('\n')),
    part('Code changes', content?.diff, 'diff'),
  ].join('');
}

export const attachmentsBeside = (file: string): string =>
  path.join(path.dirname(file), `${path.parse(file).name}-attachments`);

/** Writes the matching gates, newest first, a page at a time, and their attachments. Returns how many gates there were. */
export async function exportHistory(
  history: History,
  file: string,
  { format, query, deep, kind }: Request<'exportHistory'>,
  only?: { since: number; keys: Set<string> },
): Promise<number> {
  const written = new Set<string>();
  async function* text(): AsyncGenerator<string> {
    yield format === 'md' ? '# AgenticOS history\n\n' : '[';
    let cursor: number | null = null;
    do {
      const page = history.search(query, cursor, deep, kind);
      let chunk = '';
      // What an earlier version stored was not masked.
      for (const entry of page.entries.map(maskedThroughout)) {
        const name = `${entry.id}:${entry.hash}`;
        if (written.has(name) || (only && (entry.at < only.since || !only.keys.has(keyOf(entry.agentId))))) continue;
        const content = maskedThroughout(history.content(entry.hash));
        const attachments = await exportCopies(history.folder, content?.files?.attached ?? [], attachmentsBeside(file));
        chunk +=
          format === 'md'
            ? asMarkdown(entry, content, attachments)
            : `${written.size ? ',' : ''}\n${JSON.stringify({ version: EVENT_FORMAT.version, ...entry, content, attachments })}`;
        written.add(name);
      }
      yield chunk;
      cursor = page.cursor;
    } while (cursor !== null);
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
