import { LIMITS } from '../shared/limits';
import { keyOf } from '../shared/names';
import { idOf, parseRow, writtenAt, type ParsedRow, type Row } from '../shared/row';
import { clip, NOT_UNICODE, oneLine } from '../shared/text';
import { checkLength, parseList } from './list-file';
import { causeOf, decodeText, readBytes } from './read';

export interface ParsedRows {
  /** Null when the file as a whole cannot be read; `failure` says why. */
  rows: ReadonlyMap<string, Row> | null;
  failure: string | null;
  /** The file is a valid `[]`. */
  empty: boolean;
  invalid: ReadonlySet<string>;
  warnings: ReadonlyMap<string, string>;
  problems: string[];
}

const unreadable = (failure: string): ParsedRows => ({
  rows: null,
  failure,
  empty: false,
  invalid: new Set(),
  warnings: new Map(),
  problems: [],
});

function orUnreadable(read: () => ParsedRows): ParsedRows {
  try {
    return read();
  } catch (error) {
    return unreadable(causeOf(error));
  }
}

/** Reads agents.json row by row. A row that did not change keeps its identity from one read to the next. */
export class RowsReader {
  readonly #file: string;
  #last: { bytes: Buffer; parsed: ParsedRows } | null = null;
  #parsed = new Map<string, ParsedRow>();

  constructor(file: string) {
    this.#file = file;
  }

  read(): ParsedRows {
    return orUnreadable(() => {
      const bytes = readBytes(this.#file, LIMITS.listBytes);
      if (!bytes) return unreadable('it is missing');
      if (!this.#last?.bytes.equals(bytes))
        this.#last = { bytes, parsed: orUnreadable(() => this.#parse(decodeText(bytes))) };
      return this.#last.parsed;
    });
  }

  #parse(text: string): ParsedRows {
    const list = checkLength(parseList(text));
    const parsedNow = new Map<string, ParsedRow>();
    const rows = new Map<string, Row>();
    const invalid = new Set<string>();
    const warnings = new Map<string, string>();
    const problems: string[] = [];
    list.forEach((raw, at) => {
      const source = JSON.stringify(raw);
      const parsed = this.#parsed.get(source) ?? parseRow(raw);
      parsedNow.set(source, parsed);
      if (!parsed.row) {
        const id = idOf(raw);
        if (id) invalid.add(keyOf(id));
        problems.push(
          `${id ? clip(oneLine(id), 70) : `Row ${at + 1}`} in agents.json is not valid: ${parsed.problem}.`,
        );
        return;
      }
      const key = keyOf(parsed.row.agent_id);
      const twin = rows.get(key);
      if (twin) problems.push(`${parsed.row.agent_id} has more than one row in agents.json. The newest is shown.`);
      if (twin && writtenAt(twin) > writtenAt(parsed.row)) return;
      rows.set(key, parsed.row);
      if (parsed.warning) warnings.set(key, parsed.warning);
    });
    if (text.includes(NOT_UNICODE)) {
      problems.push('agents.json was not saved as UTF-8 or UTF-16, so some letters are wrong. Save it as UTF-8.');
    }
    this.#parsed = parsedNow;
    return { rows, failure: null, empty: list.length === 0, invalid, warnings, problems };
  }
}
