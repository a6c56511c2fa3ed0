import { createHash } from 'node:crypto';
import { keyOf } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import type { Row } from '../shared/row';
import { parseStageOutput } from '../shared/stage-output';
import { atOnce } from '../shared/steps';
import type { OutputFacts } from '../shared/supervision/card-of';
import type { OutputStamp } from '../shared/supervision/stale-rows';
import { NOT_UNICODE } from '../shared/text';
import { contentRefs, readGateContent, readWork, type GateContent } from '../state/gate-content';
import { resolveRef } from '../state/outputs';
import { isInside, stampOf } from '../state/read';
import { maskSecrets, scanForSecrets } from '../state/secrets';
import type { Basics } from './basics';
import { inSlices } from './slices';

const SUMMARY_CHARS = 500;
/** Up to here a scan is over within a few milliseconds, so the card need not be drawn without it. */
const AT_ONCE_CHARS = 100_000;

interface Entry {
  row: Row;
  gateId: string | undefined;
  files: string[];
  stamp: string;
  doubted: boolean;
  facts: OutputFacts & OutputStamp & { sources: string[]; workDigest: string | null };
}

interface Unsaved {
  content: GateContent & { hash: string };
  /** Its secrets are being looked for. When that is over, `masked` is there. */
  scanning?: boolean;
  masked?: Pick<GateContent, 'text' | 'diff'>;
}

const digestOf = ({ text, files }: Pick<GateContent, 'text' | 'files'>): string =>
  createHash('sha256').update(JSON.stringify(files)).update(text).digest('hex');

function* secretsIn(text: string): Generator<void, { secrets: string[]; text: string }> {
  const found = yield* scanForSecrets(text);
  return { secrets: [...new Set(found.map(({ kind }) => `the output (${kind})`))], text: maskSecrets(text, found) };
}

/** The hash and gist of each waiting agent's output. */
export class OutputCache {
  /** The latest content read for each agent, until history has stored it. */
  readonly unsaved = new Map<string, Unsaved>();
  readonly #basics: Basics;
  readonly #entries = new Map<string, Entry>();

  constructor(basics: Basics) {
    this.#basics = basics;
  }

  touch(file: string | null): void {
    for (const entry of this.#entries.values()) entry.doubted ||= file === null || entry.files.includes(file);
  }

  /** The next `get` reads the file whatever its timestamps say. */
  forget(key: string): void {
    const entry = this.#entries.get(key);
    if (entry) this.#entries.set(key, { ...entry, stamp: '', doubted: true });
  }

  drop(key: string): void {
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

    const files = contentRefs(row, record).flatMap((ref) => (ref ? [resolveRef(this.#basics.folder, ref)] : []));
    files.push(...(known?.facts.sources ?? []));
    const stamp = [gateId, ...files.map((file) => `${file}@${this.#stamp(file)}`)].join();
    const facts = known?.stamp === stamp && !known.facts.problem ? known.facts : this.#read(key, row, record, known);
    this.#entries.set(key, { row, gateId, files, stamp, doubted: false, facts });
    return facts;
  }

  /** A gate's output and attachments, if they are still those of `hash`. It saves reading a diff that is not wanted. */
  workBesideDiff(row: Row, record: AgentRecord | null, hash: string): Pick<GateContent, 'text' | 'files'> | null {
    const facts = this.#entries.get(keyOf(row.agent_id))?.facts;
    if (facts?.hash !== hash || !facts.workDigest) return null;
    const [output, , fileList] = contentRefs(row, record);
    try {
      const work = readWork(this.#basics.folder, output, fileList);
      return digestOf(work) === facts.workDigest ? work : null;
    } catch {
      return null;
    }
  }

  #stamp(file: string): string {
    try {
      return isInside(this.#basics.folder.root, file) ? stampOf(file) : '';
    } catch {
      return '';
    }
  }

  #read(key: string, row: Row, record: AgentRecord | null, known: Entry | undefined): Entry['facts'] {
    const content = readGateContent(this.#basics.folder, row, record);
    const { hash, modified, problem, files, sources } = content;
    const attached = { sources, attachments: files.attached.length, refused: files.refused.map(({ path }) => path) };
    if (known?.facts.hash === hash && known.facts.modified === modified && known.facts.problem === problem) {
      // A decision may follow, and history may have lost its copy since.
      if (!known.stamp && !this.unsaved.has(key)) this.unsaved.set(key, { content });
      return { ...known.facts, ...attached };
    }
    const { summary, missing } = parseStageOutput(content.text);
    // A slice of a string keeps the whole of it alive, so the gist is copied.
    return {
      hash,
      modified,
      problem,
      workDigest: content.diff === null ? null : digestOf(content),
      missing,
      ...attached,
      secrets: this.#scan(key, content),
      garbled: content.text.includes(NOT_UNICODE),
      summary: Buffer.from(summary.slice(0, SUMMARY_CHARS)).toString(),
    };
  }

  /** Finds the output's secrets for the card, and masks it and its diff for history. Null if the first is not done yet. */
  #scan(key: string, content: Unsaved['content']): string[] | null {
    const { clock, problems, requestStep } = this.#basics;
    const unsaved: Unsaved = { content, scanning: true };
    this.unsaved.set(key, unsaved);
    const quick = content.text.length <= AT_ONCE_CHARS ? atOnce(secretsIn(content.text)) : null;
    const finish = async (): Promise<void> => {
      await new Promise<void>((resolve) => clock.soon(resolve));
      const { secrets, text } = quick ?? (await inSlices(clock, secretsIn(content.text)));
      const entry = this.#entries.get(key);
      if (entry?.facts.hash === content.hash && !entry.facts.secrets) {
        entry.facts = { ...entry.facts, secrets };
        requestStep();
      }
      unsaved.masked = { text, diff: content.diff && (await inSlices(clock, secretsIn(content.diff))).text };
    };
    void problems.follow(
      'scan',
      finish().finally(() => (unsaved.scanning = false)),
    );
    return quick?.secrets ?? null;
  }
}
