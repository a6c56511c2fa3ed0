// One headless Claude Code process, run through a guard that kills it if the app goes away.
import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseStreamLine, STREAM_FLAGS, userMessage, type StreamLine } from '../../adapters/claude-code/stream';
import { clip, oneLine } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import { isObject } from '../../shared/validation';
import { distFile } from '../../system/installation/this-copy';
import type { Program } from '../../system/processes/execute';
import { killWorker } from '../../system/processes/kill-worker';

const SERVER = 'plugin:agenticos:aos';

export interface WorkerSpec {
  claude: Program;
  flags: string[];
  /** Finds its processes again, even after the app and the guard have both been killed. */
  mark: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  brief: string;
  onActivity(text: string): void;
  /** This worker's total so far. */
  onCost(usd: number): void;
}

export class Worker {
  /** Settles when the whole process tree is gone, with why it ended. */
  readonly ended: Promise<string>;
  readonly #spec: WorkerSpec;
  readonly #guard: ChildProcess;
  #cause: string | null = null;

  constructor(spec: WorkerSpec) {
    this.#spec = spec;
    const { claude, flags, cwd } = spec;
    // Without these, Claude Code backgrounds a long wait, and stops sub-agents after ten minutes.
    const env = {
      ...spec.env,
      CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0',
      CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '0',
      ELECTRON_RUN_AS_NODE: '1',
    };
    const args = [
      distFile('agent', 'worker-guard.cjs'),
      spec.mark,
      claude.command,
      ...claude.args,
      ...STREAM_FLAGS,
      ...flags,
    ];
    const guard = (this.#guard = spawn(process.execPath, args, {
      cwd,
      env,
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    }));

    let stderr = '';
    let pid: number | undefined;
    guard.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-500)));
    guard.on('message', (message: { pid: number }) => (pid = message.pid));
    guard.stdin?.on('error', () => {}).write(userMessage(spec.brief));
    if (guard.stdout)
      createInterface({ input: guard.stdout }).on('line', (line) => this.#follow(parseStreamLine(line)));

    this.ended = new Promise((resolve) => {
      guard.once('error', (error) => resolve(`it could not be started (${error.message})`));
      guard.once('exit', (code, signal) => {
        const finish = (): void => resolve(this.#cause ?? `it exited with code ${code}. ${oneLine(stderr)}`.trim());
        // The last lines may still be in the pipe.
        if (signal) void killWorker(pid, spec.mark).finally(finish);
        else setTimeout(finish, 100);
      });
    });
  }

  stop(cause = 'it was stopped'): Promise<string> {
    this.#cause ??= cause;
    if (this.#guard.connected) this.#guard.disconnect();
    return this.ended;
  }

  #follow(line: StreamLine | null): void {
    if (!line) return;
    const { onActivity, onCost } = this.#spec;
    // Hooks fail open, so a worker whose server did not start would run with no gates at all.
    if (
      line.subtype === 'init' &&
      !line.mcp_servers?.some(({ name, status }) => name === SERVER && status === 'connected')
    ) {
      void this.stop('the AgenticOS plugin did not load in it, so it could not be supervised');
    }
    for (const block of line.message?.content ?? []) {
      if (block.type === 'text' && line.type === 'assistant') onActivity(clip(oneLine(block.text ?? ''), 1000));
      if (block.type === 'tool_use') onActivity(`> ${describeCall(block.name ?? '', block.input ?? {})}`);
      if (block.is_error) onActivity(`! ${clip(oneLine(block.content ?? 'The call failed.'), 500)}`);
    }
    // Only `result` carries the cost unasked, and a killed worker sends none.
    if (line.type === 'assistant') {
      this.#guard.stdin?.write(
        `${JSON.stringify({ type: 'control_request', request_id: 'cost', request: { subtype: 'get_usage' } })}\n`,
      );
    }
    const usage = line.response?.response;
    const cost =
      line.total_cost_usd ?? (isObject(usage) && isObject(usage.session) ? usage.session.total_cost_usd : null);
    if (typeof cost === 'number') onCost(cost);
    if (line.type !== 'result') return;
    if (line.subtype === 'error_max_budget_usd') this.#cause = 'it reached its spending cap';
    else
      this.#cause = line.is_error
        ? clip(oneLine(line.result ?? line.subtype ?? ''), 500)
        : 'it ended its turn before the work was done';
    this.#guard.stdin?.end();
  }
}
