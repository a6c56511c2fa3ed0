// Packages that a change adds to a project. A new version of one that it had is no news.
import { clip, someOf } from '../text';
import { isComment, pointAt, unmatched, withSections, type Edit } from './edit';
import { nameOf } from './file-kinds';
import type { Line } from './lines';
import { packageEntries } from './package-json';
import type { Point } from './views';

const TOML_KEY = /^\s*([\w-]+)(?:\.workspace\s*=|\s*=\s*(?:"[~^<>=]*[\d*]|\{.*\b(?:version|git|path|workspace)\b))/;
const NOT_PACKAGES = /^(version|edition|rust-version|resolver|python|requires-python|opt-level|\w+[-_]version)$/;
const LISTED = /["']([a-z][\w.-]*)(?:\[[\w,-]+\])?\s*(?:[<>=~!]=|[<>@])[^"']*["']/gi;

/** The first group of each is the package's name. */
const MANIFESTS: [RegExp, RegExp][] = [
  [/(^|\/)requirements[^/]*(\/[^/]+)?\.(txt|in)$/, /^\s*(?:-e\s+)?(\w+\+\S+|[a-z][\w.-]*)/i],
  [/(^|\/)go\.mod$/, /^\s*(?:require\s+)?([\w.-]+\.\w+\/\S+) v\d\S*\s*$/],
  [/(^|\/)Gemfile$|\.gemspec$/, /(?:^\s*gem|\.add_\w*dependency)[ (]+['"]([^'"]+)/],
  [/(^|\/)pom\.xml$/, /<artifactId>([^<]+)/],
  [
    /\.gradle(\.kts)?$/,
    /^\s*(?:\w*(?:[iI]mplementation|Only|[aA]pi|Processor)|kapt|classpath)[ (]+['"]?([\w.-]+(?::[\w.-]+)?)/,
  ],
  [/(^|\/)libs\.versions\.toml$/, /^\s*([\w-]+)\s*=\s*(?:\{.*\b(?:module|group)\b|"[\w.-]+:)/],
  [
    /\.([cf]sproj|vbproj|props)$|(^|\/)packages\.config$/,
    /<(?:Package(?:Reference|Version)\s+Include|package\s+id)="([^"]+)/,
  ],
];

function inToml(edit: Edit, lines: Line[]) {
  const sections = withSections(edit);
  return lines.flatMap((line) => {
    const section = sections.get(line) ?? null;
    const ownTable = /^\s*\[.*dependencies\.([\w-]+)\]/.exec(line.text)?.[1];
    const key =
      section === null || /(dependencies|packages)$/.test(section) ? TOML_KEY.exec(line.text)?.[1] : undefined;
    const mayList = !edit.file.path.endsWith('Cargo.toml') && !/^tool\.|^build-system/.test(section ?? '');
    const listed = mayList ? [...line.text.matchAll(LISTED)].map(([, name]) => name) : [];
    const bare = mayList ? /^\s*["']([a-z][\w.-]*)["'],?\s*$/.exec(line.text)?.[1] : undefined;
    return [ownTable, key, bare, ...listed].flatMap((name) =>
      name && !NOT_PACKAGES.test(name) ? [{ name, line }] : [],
    );
  });
}

function packagesIn(edit: Edit, all: Line[]): { name: string; line: Line }[] {
  const { path } = edit.file;
  const lines = all.filter((line) => !isComment(line));
  if (nameOf(path) === 'package.json') return packageEntries(edit, lines, 'dependencies');
  if (/^(Cargo\.toml|pyproject\.toml|Pipfile|setup\.py)$/.test(nameOf(path))) return inToml(edit, lines);
  const pattern = MANIFESTS.find(([file]) => file.test(path))?.[1];
  if (!pattern) return [];
  return lines.flatMap((line) => {
    const name = pattern.exec(line.text)?.[1];
    return name ? [{ name, line }] : [];
  });
}

export function dependencyPoints(edit: Edit): Point[] {
  const fresh = unmatched(packagesIn(edit, edit.added), packagesIn(edit, edit.removed), ({ name }) =>
    name.toLowerCase(),
  );
  if (!fresh.length) return [];
  const names = [...new Set(fresh.map(({ name }) => clip(name, 80)))];
  const text = `New ${names.length > 1 ? 'dependencies' : 'dependency'}: ${someOf(names)}.`;
  return [pointAt(edit.file.path, fresh[0]?.line, 'dependency', false, text)];
}
