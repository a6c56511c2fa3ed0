import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod/mini';
import { DEFAULT_SETTINGS } from '../../shared/settings';
import { execute } from '../../system/processes/execute';
import { contentOf, MAX_SEARCH_TURNS, tokensIn, type Backend, type Question, type Source } from '../backend';
import { httpFailure, stopFailure } from '../failures';
import { claudeEnv } from './environment';
import { findClaude } from './find';
import { parseStreamLine, STREAM_FLAGS, userMessage, type StreamLine } from './stream';

// `--bare` would isolate as well, but it never reads the login. The user's settings say where requests go and who pays.
const ISOLATION = [
  '--safe-mode',
  '--strict-mcp-config',
  '--setting-sources',
  'user',
  '--disable-slash-commands',
  '--no-session-persistence',
];
const BUDGET = ['--max-budget-usd', '2'];

/** A gateway or a cloud account has its own name for the default model, which the alias finds. */
const modelFlag = (model: string): string[] => ['--model', model === DEFAULT_SETTINGS.reviewerModel ? 'haiku' : model];

const searchSchema = z.object({ results: z.array(z.unknown()) });
const hitsSchema = z.object({ content: z.array(z.object({ title: z.string(), url: z.string() })) });

const sourcesIn = ({ tool_use_result: result }: StreamLine): Source[] =>
  searchSchema.safeParse(result).data?.results.flatMap((each) => hitsSchema.safeParse(each).data?.content ?? []) ?? [];

export function claudeBackend(claudePath: string): Backend {
  const claude = findClaude(claudePath);
  async function ask(question: Question, flags: string[]) {
    const { model, system, signal } = question;
    const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-job-'));
    // By default Claude Code retries for minutes, and the deadline would then hide the cause.
    const env = { ...claudeEnv(), CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '2' };
    const args = [...STREAM_FLAGS, ...ISOLATION, ...BUDGET, ...modelFlag(model), '--system-prompt', system, ...flags];
    const { code, stdout, stderr } = await execute(claude, args, {
      cwd,
      env,
      signal,
      input: userMessage(contentOf(question)),
    }).finally(() => {
      fs.rm(cwd, { recursive: true, force: true, maxRetries: 3 }, () => {});
    });
    const lines = stdout.split('\n').flatMap((line) => parseStreamLine(line) ?? []);
    const result = lines.findLast(({ type }) => type === 'result');
    if (!result) throw new Error(`Claude Code exited with code ${code} and no answer. ${stderr.trim().slice(0, 300)}`);
    if (result.stop_reason === 'refusal' || result.stop_reason === 'max_tokens') throw stopFailure(result.stop_reason);
    if (result.is_error && result.result?.includes('output token maximum')) throw stopFailure('max_tokens');
    // An API error comes as subtype "success" with is_error set.
    if (result.is_error) throw httpFailure(result.api_error_status, model, result.result ?? result.subtype ?? '');
    return { result, lines, tokens: tokensIn(result.usage) };
  }

  return {
    async structured(question, schema) {
      const { result, tokens } = await ask(question, ['--tools', '', '--json-schema', JSON.stringify(schema)]);
      return { value: result.structured_output, tokens };
    },

    // No file or fetch tools: with both, text in an agent's output could send the operator's files away.
    async search(question) {
      const flags = [
        '--tools',
        'WebSearch',
        '--allowedTools',
        'WebSearch',
        '--permission-mode',
        'dontAsk',
        '--max-turns',
        String(MAX_SEARCH_TURNS),
      ];
      const { result, lines, tokens } = await ask(question, flags);
      return { text: result.result ?? '', sources: lines.flatMap(sourcesIn), tokens };
    },
  };
}
