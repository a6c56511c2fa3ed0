// Reads changed lines of a package.json, of which a patch shows only a part.
import type { Edit } from './edit';
import type { Line } from './lines';

const ENTRY = /"([^"]+)"\s*:\s*"((?:[^"\\]|\\.)*)("|$)/g;
const VERSION = /^([~^<>=v ]*\d|\*$|latest$|next$|(workspace|npm|file|link|catalog|github|git\+\w+):)/;
const NOT_PACKAGES = /^(version|node|npm|pnpm|yarn|vscode|url)$/;
const NOT_SCRIPTS =
  /^(name|version|description|main|module|types|typings|type|license|author|homepage|url|email|import|require|default|browser|packageManager|node|npm|\..*)$/;

export interface PackageEntry {
  name: string;
  value: string;
  line: Line;
}

/** The object that each line is in, where the patch shows its opening. */
function objectsOf({ lines }: Edit): Map<Line, string | null> {
  const objects = new Map<Line, string | null>();
  let open: string | null = null;
  for (const line of lines) {
    open = line ? (/"([^"]+)"\s*:\s*\{(?!.*\}.*\{)/.exec(line.text)?.[1] ?? open) : null;
    if (line) objects.set(line, open);
    if (line && /\}\s*,?\s*$/.test(line.text)) open = null;
  }
  return objects;
}

/** Where the object is out of sight, an entry is judged by its looks. */
export function packageEntries(edit: Edit, lines: Line[], kind: 'scripts' | 'dependencies'): PackageEntry[] {
  const objects = objectsOf(edit);
  const entries = lines.flatMap((line) =>
    [...line.text.matchAll(ENTRY)].map(([, name = '', value = '']) => ({ name, value, line })),
  );
  return entries.filter(({ name, value, line }) => {
    const object = objects.get(line);
    if (object) return object.toLowerCase().endsWith(kind);
    return kind === 'scripts'
      ? !VERSION.test(value) && !NOT_SCRIPTS.test(name)
      : VERSION.test(value) && !NOT_PACKAGES.test(name);
  });
}
