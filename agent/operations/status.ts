import { isGone, RECORD_FORMAT, sourceOf } from '../../shared/records';
import { isFinished, type Row } from '../../shared/row';
import { oneLine } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { FolderCache } from '../../state/folder-cache';
import { runningApp } from '../../state/presence';
import { isAlive } from '../../state/processes';
import { stampOf } from '../../state/read';
import { RowsReader } from '../../state/rows-reader';

export interface Status {
  state_dir: string;
  app_running: boolean;
  agents: Row[];
  problems: string[];
  message: string;
}

function describe(row: Row): string {
  const detail = row.status === 'error' ? row.error_msg : row.stage_label;
  return oneLine(`${row.agent_id} · ${row.status} · stage ${row.stage} of ${row.total_stages} · ${detail}`);
}

export function status(folder: StateFolder): Status {
  const { rows, failure, problems } = new RowsReader(folder.agents).read();
  if (failure && stampOf(folder.agents)) throw new Error(`Cannot read ${folder.agents}: ${failure}.`);
  const byKey = new Map(rows);
  const gone = new Set<Row>();
  // As in the app, a connected agent's own record outranks a row that another writer erased or rolled back.
  for (const [key, record] of new FolderCache(folder.dir('agents'), RECORD_FORMAT).refreshAll().values) {
    if (record.dismissed || isFinished(record.row) || sourceOf(record, byKey.get(key))?.kind === 'file') continue;
    byKey.set(key, record.row);
    if (isGone(record, isAlive)) gone.add(record.row);
  }
  const agents = [...byKey.values()];
  const appRunning = runningApp(folder, isAlive) !== null;
  const lines = [
    `The Command Center is ${appRunning ? 'running' : 'closed'}. State folder: ${folder.root}`,
    ...(agents.length ? agents.map((row) => describe(row) + (gone.has(row) ? ' · process gone' : '')) : ['No agents.']),
    ...problems,
  ];
  return { state_dir: folder.root, app_running: appRunning, agents, problems, message: lines.join('\n') };
}
