// One headless Claude Code process, run through a guard that kills it if the app goes away.
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { ACCOUNT_WORDS, payerName, type Account } from '../../shared/payer';
import { clip, messageOf, oneLine } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import { isObject } from '../../shared/validation';
import type { Program } from '../../system/processes/execute';
import { startGuarded, type Guarded } from '../../system/processes/guarded';
import { sealKey } from '../../system/sealed-key';
import type { Worker, WorkerEnd, WorkerSpec } from '../runner';
import { claudeEnv } from './environment';
import { ACKNOWLEDGED, isLimit } from './hook-events';
import { KEY_SOURCES } from './login';
import { writePlugin } from './plugin';
import { inEveryShell } from './shells';
import { parseStreamLine, STREAM_FLAGS, userMessage, type StreamLine } from './stream';
import { callOf } from './tool-calls';

/** The end of background work begins a turn within this time. */
const NEXT_TURN_MS = 3000;
const LAST_WORDS_CHARS = 4000;
const SERVER = 'plugin:agenticos:aos';
const UNHOOKED =
  "its gates could not be enforced: Claude Code's managed settings keep the AgenticOS hooks from running";

/** Other hooks fail open. This one denies every call while our server does not answer. */
const FAIL_CLOSED = {
  PreToolUse: [
    {
      matcher: '*',
      hooks: [
        { type: 'mcp_tool', server: SERVER, tool: 'hook', onFailure: 'block', input: { hook_event_name: 'Ping' } },
      ],
    },
  ],
};

/** Why a worker that has just started must not go on. */
function objection(init: StreamLine, hooked: boolean): string | null {
  if (!init.mcp_servers?.some(({ name, status }) => name === SERVER && status === 'connected'))
    return 'the AgenticOS plugin did not load in it, so it could not be supervised';
  return hooked ? null : UNHOOKED;
}

function forbidsHooks(listing: unknown): boolean {
  const policy = isObject(listing) && isObject(listing.policy) ? listing.policy : {};
  return Boolean(policy.managedOnly || policy.disabledByPolicy || policy.allDisabled);
}

/** The account that a worker says will pay, if that is not the promised one. */
function otherPayer({ apiKeySource = '' }: StreamLine, { apiKey, account }: WorkerSpec): Account | null {
  const paying = KEY_SOURCES[apiKeySource];
  const promised = apiKey ? 'key-helper' : Object.values(KEY_SOURCES).find((each) => each === account);
  return paying === promised ? null : (paying ?? 'login');
}

function flagsFor(
  { model, budgetUsd, permissionMode, allow, resume, alsoReads }: WorkerSpec,
  apiKeyHelper: string | undefined,
): string[] {
  // Given outright, so that the user's own settings cannot bypass prompts or turn the hooks off.
  const settings = {
    disableAllHooks: false,
    hooks: FAIL_CLOSED,
    permissions: { allow: inEveryShell(allow), additionalDirectories: alsoReads },
    // A key in those settings would outrank ours.
    ...(apiKeyHelper && { apiKeyHelper, env: { ANTHROPIC_API_KEY: '', ANTHROPIC_AUTH_TOKEN: '' } }),
  };
  return [
    ...STREAM_FLAGS,
    '--include-hook-events',
    // Without someone to ask, the model is given no tool for a question or a plan. Our hook does the answering.
    ...['--permission-prompt-tool', 'stdio'],
    ...(resume ? ['--resume', resume.session, ...(resume.copy ? ['--fork-session'] : [])] : []),
    ...['--plugin-dir', writePlugin(), '--permission-mode', permissionMode, '--settings', JSON.stringify(settings)],
    ...(model ? ['--model', model] : []),
    ...(budgetUsd === undefined ? [] : ['--max-budget-usd', String(budgetUsd)]),
  ];
}

const failed = (cause: string): WorkerEnd => ({ kind: 'failed', cause });

export class ClaudeWorker implements Worker {
  readonly ended: Promise<WorkerEnd>;
  readonly #spec: WorkerSpec;
  readonly #guard: Guarded;
  #end: WorkerEnd | null = null;
  #stopped = false;
  #hooked = false;
  #atLimit = false;
  /** What a resumed conversation had cost before. */
  #earlierUsd = 0;
  #inBackground = 0;
  #idle = false;
  #closing: NodeJS.Timeout | undefined;

  constructor(claude: Program, spec: WorkerSpec) {
    this.#spec = spec;
    const env = {
      ...claudeEnv(),
      AGENTICOS_STATE_DIR: spec.stateDir,
      AGENTICOS_AGENT_ID: spec.agentId,
      AGENTICOS_RESUMED: spec.resume ? 'yes' : '',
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
    if (spec.resume) this.#askCost('earlier');
    this.#send({ type: 'control_request', request_id: 'hooks', request: { subtype: 'get_hooks_listing' } });
    createInterface({ input: guard.stdout }).on('line', (line) => this.#follow(parseStreamLine(line)));
    this.ended = guard.ended
      .then(
        (code) => this.#end ?? failed(`it exited with code ${code}. ${oneLine(stderr)}`.trim()),
        (error: unknown) => failed(`it could not be started (${messageOf(error)})`),
      )
      .finally(() => {
        clearTimeout(this.#closing);
        key?.discard();
      });
  }

  stop(end = this.#end ?? failed('it was stopped')): void {
    [this.#end, this.#stopped] = [end, true];
    this.#guard.stop();
  }

  wake(text: string): boolean {
    if (!this.#idle || this.#stopped || this.#guard.stdin.writableEnded) return false;
    this.#stir();
    this.#guard.stdin.write(userMessage(text));
    return true;
  }

  mayRest(): boolean {
    return this.#inBackground === 0;
  }

  #send(line: object): void {
    this.#guard.stdin.write(`${JSON.stringify(line)}\n`);
  }

  #askCost(id: 'earlier' | 'now'): void {
    this.#send({ type: 'control_request', request_id: id, request: { subtype: 'get_usage' } });
  }

  #stir(): void {
    clearTimeout(this.#closing);
    [this.#idle, this.#end] = [false, null];
  }

  /** A model can answer faster than a process is killed, so it is asked nothing until hooks are known to be allowed. */
  #brief(listing: unknown): void {
    if (forbidsHooks(listing)) this.stop(failed(UNHOOKED));
    else this.#guard.stdin.write(userMessage(this.#spec.brief));
  }

  #checkStart(init: StreamLine): void {
    const { apiKey, account } = this.#spec;
    const reason = objection(init, this.#hooked);
    if (reason) return this.stop(failed(reason));
    this.#stir();
    const paying = otherPayer(init, this.#spec);
    if (!paying) return;
    const promised = payerName(apiKey ? 'api' : 'claude', account);
    const cause = `It would use ${ACCOUNT_WORDS[paying]}, not ${promised}. See the workspace's .claude folder`;
    this.stop(apiKey ? failed(cause) : { kind: 'other-payer', cause, otherPayer: paying });
  }

  #followRetry({ error_status: status, error, attempt = 1, max_retries: most }: StreamLine): void {
    // The first retry may renew a login that has expired.
    if (error === 'authentication_failed' && attempt > 1)
      return this.stop(failed(`its key or login was refused (${status}). Check who pays in Settings`));
    const text = `The model ${status ? `answered ${status}` : 'cannot be reached'}. Trying again, ${attempt} of ${most}.`;
    this.#spec.onActivity(`! ${text}`);
    this.#spec.onDelay(text);
  }

  #follow(line: StreamLine | null): void {
    if (!line || this.#stopped) return;
    const { onActivity, onDelay } = this.#spec;
    this.#hooked ||= line.subtype === 'hook_response' && Boolean(line.stdout?.includes(ACKNOWLEDGED));
    if (line.response?.request_id === 'hooks') return this.#brief(line.response.response);
    this.#followCost(line);
    if (line.subtype === 'background_tasks_changed') return this.#followBackground(line);
    if (line.subtype === 'init') return this.#checkStart(line);
    if (line.subtype === 'api_retry') return this.#followRetry(line);
    if (line.type === 'assistant') {
      this.#atLimit = isLimit(line.error);
      onDelay(null);
    }
    for (const block of line.message?.content ?? []) {
      if (block.type === 'text' && line.type === 'assistant') onActivity(clip(oneLine(block.text ?? ''), 1000));
      if (block.type === 'tool_use') onActivity(`> ${describeCall(callOf('', block.name ?? '', block.input ?? {}))}`);
      if (block.is_error)
        onActivity(`! ${clip(oneLine(stripVTControlCharacters(block.content ?? 'The call failed.')), 500)}`);
    }
    if (line.type === 'result') this.#endTurn(line);
  }

  /** Only `result` carries the cost unasked, and a killed worker sends none. */
  #followCost({ type, response, total_cost_usd: total }: StreamLine): void {
    if (type === 'assistant') this.#askCost('now');
    const usage = response?.response;
    const cost = total ?? (isObject(usage) && isObject(usage.session) ? usage.session.total_cost_usd : null);
    if (typeof cost !== 'number') return;
    if (response?.request_id === 'earlier') this.#earlierUsd = cost;
    else this.#spec.onCost(Math.max(0, cost - this.#earlierUsd));
  }

  #followBackground({ tasks = [] }: StreamLine): void {
    this.#inBackground = tasks.filter(({ ambient }) => !ambient).length;
    clearTimeout(this.#closing);
    if (this.#idle && !this.#inBackground) this.#closing = setTimeout(() => this.#guard.stdin.end(), NEXT_TURN_MS);
  }

  #endTurn({ subtype, is_error: isError, result = '' }: StreamLine): void {
    const cause = clip(oneLine(result || subtype || ''), 500);
    if (subtype === 'error_max_budget_usd') this.#end = { kind: 'cap', cause: '' };
    else if (isError) this.#end = { kind: this.#atLimit ? 'limit' : 'failed', cause };
    else this.#end = { kind: 'idle', cause: result.slice(-LAST_WORDS_CHARS) };
    this.#idle = true;
    if (this.#end.kind !== 'idle') this.stop();
    else if (!this.#inBackground) this.#guard.stdin.end();
  }
}
