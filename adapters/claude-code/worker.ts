// One headless Claude Code process, run through a guard that kills it if the app goes away.
import { createInterface } from 'node:readline';
import { clip, messageOf, oneLine } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import { isObject } from '../../shared/validation';
import type { Program } from '../../system/processes/execute';
import { startGuarded, type Guarded } from '../../system/processes/guarded';
import { sealKey } from '../../system/sealed-key';
import type { Worker, WorkerSpec } from '../runner';
import { claudeEnv } from './environment';
import { writePlugin } from './plugin';
import { parseStreamLine, STREAM_FLAGS, userMessage, type StreamLine } from './stream';
import { callOf } from './tool-calls';

const SERVER = 'plugin:agenticos:aos';

function flagsFor({ model, budgetUsd, permissionMode, allow }: WorkerSpec, apiKeyHelper: string | undefined): string[] {
  // Given outright, so that the user's own settings cannot bypass prompts or turn the hooks off.
  const settings = { disableAllHooks: false, permissions: { allow }, apiKeyHelper };
  return [
    ...STREAM_FLAGS,
    ...['--plugin-dir', writePlugin(), '--permission-mode', permissionMode, '--settings', JSON.stringify(settings)],
    ...(model ? ['--model', model] : []),
    ...(budgetUsd === undefined ? [] : ['--max-budget-usd', String(budgetUsd)]),
  ];
}

export class ClaudeWorker implements Worker {
  readonly ended: Promise<string>;
  readonly #spec: WorkerSpec;
  readonly #guard: Guarded;
  #cause: string | null = null;

  constructor(claude: Program, spec: WorkerSpec) {
    this.#spec = spec;
    const env = {
      ...claudeEnv(),
      AGENTICOS_STATE_DIR: spec.stateDir,
      AGENTICOS_AGENT_ID: spec.agentId,
      // Without these, Claude Code backgrounds a long wait, and stops sub-agents after ten minutes.
      CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0',
      CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '0',
    };
    // A key in its environment would reach every command, hook and server that it starts.
    const key = spec.apiKey ? sealKey(spec.apiKey) : undefined;
    const program = { ...claude, args: [...claude.args, ...flagsFor(spec, key?.command)] };
    const guard = (this.#guard = startGuarded({ program, cwd: spec.cwd, env, mark: spec.mark }));

    let stderr = '';
    guard.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-500)));
    guard.stdin.write(userMessage(spec.brief));
    createInterface({ input: guard.stdout }).on('line', (line) => this.#follow(parseStreamLine(line)));
    this.ended = guard.ended
      .then(
        (code) => this.#cause ?? `it exited with code ${code}. ${oneLine(stderr)}`.trim(),
        (error: unknown) => `it could not be started (${messageOf(error)})`,
      )
      .finally(key?.discard);
  }

  stop(cause = 'it was stopped'): Promise<string> {
    this.#cause ??= cause;
    this.#guard.stop();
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
      if (block.type === 'tool_use') onActivity(`> ${describeCall(callOf('', block.name ?? '', block.input ?? {}))}`);
      if (block.is_error) onActivity(`! ${clip(oneLine(block.content ?? 'The call failed.'), 500)}`);
    }
    // Only `result` carries the cost unasked, and a killed worker sends none.
    if (line.type === 'assistant') {
      this.#guard.stdin.write(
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
    this.#guard.stdin.end();
  }
}
