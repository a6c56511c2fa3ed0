// Runs git in one folder, whatever the user's configuration and environment say.
import { childEnvironment } from '../environment';
import { execute, type ExecuteOptions, type Finished } from '../processes/execute';

/** Long enough for a large checkout or a slow hook. Whoever waits can cancel sooner. */
const PATIENCE_MS = 15 * 60_000;
const OUR_WAY = ['core.quotepath=false', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];
/** A hook or a shell that started us may have set these for some other repository. */
const ELSEWHERE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|.*_PATHSPECS)$/;

export const nulSeparated = (text: string): string[] => text.split('\0').filter(Boolean);
export const asNulList = (items: string[]): string => items.map((item) => `${item}\0`).join('');

interface Setting {
  signal?: AbortSignal | undefined;
  env?: Record<string, string>;
  /** As for `git -c`. */
  config?: string[];
}

type Call = Pick<ExecuteOptions, 'input' | 'maxBytes' | 'encoding'>;

export class Git {
  readonly dir: string;
  readonly #setting: Setting;

  constructor(dir: string, setting: Setting = {}) {
    this.dir = dir;
    this.#setting = setting;
  }

  /** The same git in another folder, or with more set. */
  with({ dir = this.dir, env, config = [], ...rest }: Setting & { dir?: string }): Git {
    const own = this.#setting;
    return new Git(dir, { ...own, ...rest, env: { ...own.env, ...env }, config: [...(own.config ?? []), ...config] });
  }

  attempt(args: string[], call: Call = {}): Promise<Finished> {
    const { signal, env, config = [] } = this.#setting;
    const inherited = Object.entries(childEnvironment()).filter(([name]) => !ELSEWHERE.test(name));
    const program = {
      command: 'git',
      args: [...OUR_WAY, ...config].flatMap((each) => ['-c', each]),
      // A replacement object would make a diff show one content while another lands.
      env: { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_NO_REPLACE_OBJECTS: '1', ...env },
    };
    return execute(program, args, {
      ...call,
      cwd: this.dir,
      env: Object.fromEntries(inherited),
      signal,
      timeoutMs: PATIENCE_MS,
    });
  }

  /** What it printed, less the last line break. Throws git's complaint. */
  async text(args: string[], call: Call = {}): Promise<string> {
    const finished = await this.attempt(args, call);
    if (finished.code !== 0) throw new Error(`git ${args[0]} failed: ${complaintOf(finished)}`);
    return finished.stdout.replace(/\n$/, '');
  }

  /** Null where git answers with a failure. */
  async find(args: string[], call: Call = {}): Promise<string | null> {
    const { code, stdout } = await this.attempt(args, call);
    return code === 0 ? stdout.replace(/\n$/, '') : null;
  }

  async list(args: string[], call: Call = {}): Promise<string[]> {
    return nulSeparated(await this.text(args, call));
  }
}

const COMPLAINT_CHARS = 4000;

export const complaintOf = ({ stdout, stderr }: Finished): string =>
  [stdout.trim(), stderr.trim()].filter(Boolean).join('\n').slice(-COMPLAINT_CHARS);
