// Pushing a branch, and asking its host for a pull request.
import parseGitUrl from 'git-url-parse';
import { clip, messageOf, oneLine } from '../../shared/text';
import { childEnvironment } from '../environment';
import { execute } from '../processes/execute';
import { complaintOf, Git } from './git';

const GH_PATIENCE_MS = 120_000;
/** GitHub refuses a body over 65,536 characters, and hosts refuse an address over about 8,000. */
const BODY_CHARS = 60_000;
const ADDRESS_CHARS = 6000;

export interface PullRequest {
  remote: string;
  base: string;
  head: string;
  title: string;
  body: string;
}

/** The remote that a branch follows, else origin, else the only one. */
export async function remoteFor(git: Git, branch: string | null): Promise<string | null> {
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const followed = branch && (await git.find(['config', `branch.${branch}.remote`]));
  return [followed, 'origin'].find((name) => name && remotes.includes(name)) ?? remotes[0] ?? null;
}

/** The remote's own tip of each branch, fetched now. Null for a branch that it does not have. */
export async function fetchBranches(git: Git, remote: string, branches: string[]): Promise<(string | null)[]> {
  const listed = await git.text(['ls-remote', '--heads', remote, ...branches.map((name) => `refs/heads/${name}`)]);
  const tips = new Map(listed.split('\n').map((line) => line.split('\t').toReversed() as [string, string]));
  const present = branches.map((name) => `refs/heads/${name}`).filter((ref) => tips.has(ref));
  if (present.length) await git.text(['fetch', '-q', '--no-tags', '--no-write-fetch-head', remote, ...present]);
  return branches.map((name) => tips.get(`refs/heads/${name}`) ?? null);
}

export async function pushBranch(git: Git, remote: string, commit: string, branch: string): Promise<void> {
  await git.text(['push', '-q', '--no-follow-tags', remote, `${commit}:refs/heads/${branch}`]);
}

/** The project's web address. Null for a remote that is a folder. */
async function hostedAt(git: Git, remote: string): Promise<URL | null> {
  try {
    const { protocol, resource, port, full_name } = parseGitUrl(await git.text(['config', `remote.${remote}.url`]));
    const site = /^https?$/.test(protocol)
      ? `${protocol}://${resource}${port ? `:${port}` : ''}`
      : `https://${resource}`;
    return resource && protocol !== 'file' ? new URL(`${site}/${full_name}`) : null;
  } catch {
    return null;
  }
}

export function comparePage(project: URL, { base, head, title, body }: PullRequest): string {
  const query = (fields: Record<string, string>): string => new URLSearchParams(fields).toString();
  if (project.hostname.includes('gitlab')) {
    const branches = { 'merge_request[source_branch]': head, 'merge_request[target_branch]': base };
    return `${project}/-/merge_requests/new?${query(branches)}`;
  }
  if (project.hostname.includes('bitbucket'))
    return `${project}/pull-requests/new?${query({ source: head, dest: base })}`;
  const page = `${project}/compare/${[base, head].map(encodeURIComponent).join('...')}`;
  const filled = `${page}?${query({ expand: '1', title, body })}`;
  return filled.length <= ADDRESS_CHARS ? filled : `${page}?${query({ expand: '1', title })}`;
}

/** Our part of a description lies between these, which a page does not show. */
const OPENING = '<!-- AgenticOS rewrites the text from here -->';
const CLOSING = '<!-- AgenticOS rewrites the text up to here -->';

const marked = (body: string): string => `${OPENING}\n${clip(body, BODY_CHARS)}\n${CLOSING}`;

function runGh(git: Git, args: string[], input: string, signal: AbortSignal) {
  const gh = { command: 'gh', args: [], env: { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' } };
  return execute(gh, args, { cwd: git.dir, env: childEnvironment(), signal, timeoutMs: GH_PATIENCE_MS, input });
}

const ghError = (complaint: string): Error => new Error(`gh says: ${clip(oneLine(complaint), 300)}`);

/** What the operator wrote around our part stays. */
async function updateDescription(git: Git, project: URL, url: string, body: string, signal: AbortSignal) {
  async function api(flags: string[], input = ''): Promise<string> {
    const pull = `repos${project.pathname}/pulls/${url.split('/').at(-1)}`;
    const finished = await runGh(git, ['api', `--hostname=${project.host}`, pull, ...flags], input, signal);
    if (finished.code !== 0) throw ghError(complaintOf(finished));
    return finished.stdout;
  }
  const old = String((JSON.parse(await api([])) as { body?: unknown }).body);
  const [from, to] = [old.indexOf(OPENING), old.lastIndexOf(CLOSING)];
  if (from < 0 || to < from) throw new Error('it has been rewritten by hand');
  const text = old.slice(0, from) + marked(body) + old.slice(to + CLOSING.length);
  if (text !== old) await api(['--method=PATCH', '--input=-'], JSON.stringify({ body: text }));
}

/**
 * `url` is the pull request if gh opened or found it. Otherwise it is the host's page for making one, and `why` says why.
 * `stale` says why one that was found keeps its old description.
 */
export async function openPullRequest(
  git: Git,
  request: PullRequest,
  signal: AbortSignal,
): Promise<{ url: string | null; why: string | null; stale?: string }> {
  const { remote, base, head, title, body } = request;
  const project = await hostedAt(git, remote);
  if (!project) return { url: null, why: `${remote} has no web address.` };
  const flags = { repo: project.host + project.pathname, base, head, title, 'body-file': '-' };
  const args = ['pr', 'create', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  try {
    const finished = await runGh(git, args, marked(body), signal);
    // When the branch has a pull request already, gh fails and names it.
    const url = /^https?:\/\/\S+\/pull\/\d+$/m.exec(complaintOf(finished))?.[0];
    if (!url) throw ghError(complaintOf(finished));
    if (finished.code === 0) return { url, why: null };
    return await updateDescription(git, project, url, body, signal).then(
      () => ({ url, why: null }),
      (error: unknown) => ({ url, why: null, stale: messageOf(error) }),
    );
  } catch (error) {
    return { url: comparePage(project, request), why: messageOf(error) };
  }
}
