// What a file is for, by its name.
import type { PatchFile } from './patch';
import type { FileSummary } from './views';

export const LARGE_CHARS = 500_000;
const LARGE_LINES = 3000;

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|groovy|rb|cs|fs|vb|php|swift|c|cc|cpp|exs?|dart|sh|bats)$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|cypress|[\w.]+\.\w*Tests?)\//i;
const TEST_NAME =
  /([._-](test|spec|cy)\.\w+|(^|\/)(test_[^/]*|tests?)\.\w+|[^/](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|vb|php|swift))$/;
const SUPPORT = /(^|\/)(fixtures?|testdata|__mocks__|support|helpers?)\/|(^|\/)(__init__|conftest)\.py$/;
const LOCK_FILE =
  /(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|go\.sum|bun\.lockb|[^/]+\.lock|gradle\.lockfile)$/;
const GENERATED =
  /\.min\.(js|css)$|\.(js|css)\.map$|\.pb\.go$|_pb2(_grpc)?\.pyi?$|\.(g|designer)\.cs$|[._]generated\.\w+$|(^|\/)(dist|node_modules|vendor|__generated__)\//i;
const CI =
  /^\.github\/(workflows|actions)\/|^\.(circleci|buildkite|ci|woodpecker|husky)\/|(^|\/)(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|\.?appveyor|\.pre-commit-config)\.ya?ml$|(^|\/)Jenkinsfile$/;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const isSource = (path: string): boolean => SOURCE.test(path);
export const isCi = (path: string): boolean => CI.test(path);
export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);
export const isExpectedOutput = (path: string): boolean =>
  /\.(snap|golden|ambr)$|\.(approved|verified)\.\w+$/.test(path);
/** By its own name, as test runners go. */
export const isNamedAsTest = (path: string): boolean => isSource(path) && TEST_NAME.test(path);
export const isTest = (path: string): boolean =>
  isNamedAsTest(path) || (isSource(path) && TEST_FOLDER.test(path) && !SUPPORT.test(path));

/** What a test and the code that it tests have in common: "cart" for `test_cart.py`, `CartTest.java` and `cart.js`. */
export function subjectOf(path: string): string {
  const stem = nameOf(path)
    .replace(/\.\w+$/, '')
    .replace(/^test_|[._-](test|spec|cy)$|(?<=.)(Tests?|Spec|IT)$/g, '');
  const folder = path.split('/').at(-2) ?? '';
  return (/^(index|mod|__init__)$/.test(stem) ? folder : stem).toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** By name and size alone: a comment that calls a file generated could be written to hide it. */
export function whyFolded({ path, hunks, lines }: PatchFile): FileSummary['folded'] {
  if (isLockFile(path)) return 'lock file';
  if (GENERATED.test(path)) return 'generated';
  return hunks.length > LARGE_CHARS || lines > LARGE_LINES ? 'large' : null;
}
