// Any runner as the reviewer. It may read a throwaway copy of the work, and is refused all else.
import type { PromptResponse } from '@agentclientprotocol/sdk';
import { once } from 'node:events';
import path from 'node:path';
import { commandFromSettings } from '../../shared/runners';
import type { Settings } from '../../shared/settings';
import type { Question, Reviewer } from '../backend';
import type { Link } from './link';
import { inEmptyFolder, withOnlooker } from './onlooker';
import { presetOf, type Preset } from './presets';
import { openSession } from './sessions';

/** Below the folder that it starts in, so that no settings, hooks or plugins in the work are loaded. */
const COPY = 'work';
const MOST_TURNS = 4;
const AFTER_REFUSAL = 'That was refused: you may only read. Go on without it, and end with the JSON object.';

/** Only what ends the reply counts, since earlier parts may quote the work under review. */
function closingObject(reply: string): unknown {
  const text = reply.replace(/[\s`]*$/, '');
  for (const { index } of text.matchAll(/\{/g)) {
    try {
      return JSON.parse(text.slice(index));
    } catch {
      // It begins later.
    }
  }
  return null;
}

async function ask(preset: Preset, cwd: string, opening: string, signal: AbortSignal) {
  let [said, context, refused] = ['', 0, false];
  async function converse(link: Link) {
    const { sessionId } = await openSession(link, { cwd });
    let tokens = 0;
    for (let turn = 1, text = opening; ; turn++, text = AFTER_REFUSAL) {
      [said, refused] = ['', false];
      const { usage } = await link.ask<PromptResponse & { usage?: { totalTokens?: number } }>((agent) =>
        agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
      );
      tokens += Number(usage?.totalTokens) || context;
      const value = closingObject(said);
      // Some programs end their turn at a refusal.
      if (value || !refused || turn === MOST_TURNS) return { value, tokens };
    }
  }
  return withOnlooker(
    {
      preset,
      onRefusal: () => (refused = true),
      onUpdate({ update }) {
        if (update.sessionUpdate === 'tool_call') said = '';
        if (update.sessionUpdate === 'usage_update') context = update.used;
        if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
          said = (said + update.content.text).slice(-50_000);
      },
    },
    cwd,
    (link) => {
      signal.throwIfAborted();
      return Promise.race([converse(link), once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
    },
  );
}

export function acpReviewer(runner: string, { runners }: Settings): Reviewer {
  const preset = presetOf(runner, commandFromSettings(runners, runner));
  return {
    structured: ({ system, prompt, signal, copyFiles }: Question, schema) =>
      inEmptyFolder(async (cwd) => {
        await copyFiles?.(path.join(cwd, COPY));
        const parts = [
          system,
          copyFiles && `The files as they stand are in the folder "${COPY}". You may read them, and do nothing else.`,
          prompt,
          `End your reply with one JSON object that fits this schema, and write nothing after it:\n${JSON.stringify(schema)}`,
        ];
        return ask(preset, cwd, parts.filter(Boolean).join('\n\n'), signal);
      }),
  };
}
