import { keyOf } from '../shared/names';
import { idOf, parseRow, type Row } from '../shared/row';
import { MEMORY_FORMAT } from '../shared/supervision/memory';
import type { StateFolder } from './folder';
import { parseList, peekList, updateList } from './list-file';
import { peekPrivate } from './private-file';

export const isRowOf = (raw: unknown, agentId: string): boolean => keyOf(idOf(raw) ?? '') === keyOf(agentId);

/** Each innermost `{…}`. Braces in a value, as in "GET /users/{id}", do not count. */
function objectsIn(text: string): string[] {
  const masked = text.replace(/:\s*"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g, (value) => value.replace(/[{}]/g, ' '));
  return [...masked.matchAll(/\{[^{}]*\}/g)].map(({ index, 0: { length } }) => text.slice(index, index + length));
}

/** The rows that the app last saw, brought up to date with every whole row left in the damaged text. */
function lastGoodRows(folder: StateFolder, damagedText: string): unknown[] {
  const remembered = peekPrivate(folder.memory, MEMORY_FORMAT)?.agents ?? [];
  const whole = objectsIn(damagedText).flatMap((piece) => {
    try {
      return parseList(piece);
    } catch {
      // It stays as an invalid row, which is named on screen: its agent may be waiting.
      const agent_id = /agent_id["']?\s*:\s*["']([^"'\n]+)/.exec(piece)?.[1];
      return agent_id ? [{ agent_id, unreadable: piece }] : [];
    }
  });
  const rows = [...remembered.filter(({ hidden }) => !hidden).map(({ row }) => row), ...whole];
  return [...new Map(rows.map((raw) => [keyOf(idOf(raw) ?? ''), raw])).values()];
}

/** Rows that `change` leaves alone are written back as they were found, invalid ones included. */
export const updateRows = (folder: StateFolder, change: (rows: unknown[]) => unknown[] | null): Promise<void> =>
  updateList(folder, folder.agents, { apply: change, rebuild: (text) => lastGoodRows(folder, text) });

/** Replaces an agent's row in place, adds it at the end, or with null removes it. */
export function withRowOf(rows: unknown[], agentId: string, row: Row | null): unknown[] | null {
  const at = rows.findIndex((raw) => isRowOf(raw, agentId));
  if (at < 0) return row && [...rows, row];
  return rows.flatMap((raw, index) => (index === at ? (row ? [row] : []) : isRowOf(raw, agentId) ? [] : [raw]));
}

export const putRow = (folder: StateFolder, agentId: string, row: Row | null): Promise<void> =>
  updateRows(folder, (rows) => withRowOf(rows, agentId, row));

export const peekRow = (folder: StateFolder, agentId: string): Row | undefined =>
  parseRow(peekList(folder.agents)?.findLast((raw) => isRowOf(raw, agentId))).row ?? undefined;
