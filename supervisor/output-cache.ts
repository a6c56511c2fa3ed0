import { keyOf } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import type { Row } from '../shared/row';
import { parseStageOutput } from '../shared/stage-output';
import type { OutputFacts } from '../shared/supervision/card-of';
import type { OutputStamp } from '../shared/supervision/stale-rows';
import { NOT_UNICODE } from '../shared/text';
import type { StateFolder } from '../state/folder';
import { contentRefs, readGateContent, type GateContent } from '../state/gate-content';
import { resolveRef } from '../state/outputs';
import { isInside, stampOf } from '../state/read';
import { findSecrets } from '../state/secrets';

const SUMMARY_CHARS = 500;

interface Entry {
  row: Row;
  gateId: string | undefined;
  files: string[];
  stamp: string;
  doubted: boolean;
  facts: OutputFacts & OutputStamp & { sources: string[] };
}

/** The hash and gist of each waiting agent's output. */
export class OutputCache {
  /** The latest content read for each agent, until history has stored it. */
  readonly unsaved = new Map<string, GateContent & { hash: string }>();
  readonly #folder: StateFolder;
  readonly #entries = new Map<string, Entry>();

  constructor(folder: StateFolder) {
    this.#folder = folder;
  }

  touch(file: string | null): void {
    for (const entry of this.#entries.values()) entry.doubted ||= file === null || entry.files.includes(file);
  }

  /** The next `get` reads the file whatever its timestamps say. */
  forget(key: string): void {
    this.#entries.delete(key);
  }

  facts(key: string): OutputFacts | null {
    return this.#entries.get(key)?.facts ?? null;
  }

  get(row: Row, record: AgentRecord | null): OutputStamp {
    const key = keyOf(row.agent_id);
    const known = this.#entries.get(key);
    const gateId = record?.gate?.id;
    if (known?.row === row && known.gateId === gateId && !known.doubted) return known.facts;

    const files = contentRefs(row, record).flatMap((ref) => (ref ? [resolveRef(this.#folder, ref)] : []));
    files.push(...(known?.facts.sources ?? []));
    const stamp = [gateId, ...files.map((file) => `${file}@${this.#stamp(file)}`)].join();
    const facts = known?.stamp === stamp && !known.facts.problem ? known.facts : this.#read(key, row, record, known);
    this.#entries.set(key, { row, gateId, files, stamp, doubted: false, facts });
    return facts;
  }

  #stamp(file: string): string {
    try {
      return isInside(this.#folder.root, file) ? stampOf(file) : '';
    } catch {
      return '';
    }
  }

  #read(key: string, row: Row, record: AgentRecord | null, known: Entry | undefined): Entry['facts'] {
    const content = readGateContent(this.#folder, row, record);
    const { hash, modified, problem, files, sources } = content;
    const attached = { sources, attachments: files.attached.length, refused: files.refused.map(({ path }) => path) };
    if (known?.facts.hash === hash && known.facts.modified === modified && known.facts.problem === problem)
      return { ...known.facts, ...attached };
    const { summary, missing } = parseStageOutput(content.text);
    this.unsaved.set(key, content);
    // A slice of a string keeps the whole of it alive, so the gist is copied.
    return {
      hash,
      modified,
      problem,
      missing,
      ...attached,
      secrets: [...new Set(findSecrets(content.text).map(({ kind }) => `the output (${kind})`))],
      garbled: content.text.includes(NOT_UNICODE),
      summary: Buffer.from(summary.slice(0, SUMMARY_CHARS)).toString(),
    };
  }
}
