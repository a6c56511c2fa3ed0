// The protocol's tool calls, in neutral terms. Each program fills in different fields.
import type { RequestPermissionRequest, RequestPermissionResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import path from 'node:path';
import type { Ending } from '../../shared/journal';
import { withoutShell } from '../../shared/shell';
import { clip, oneLine } from '../../shared/text';
import { detailsOf, type ToolCall } from '../../shared/tool-call';
import { isObject } from '../../shared/validation';
import { plainCall, type SessionCall } from '../session';
import { OUR_TOOL, SERVER, type Preset } from './presets';

const OUTPUT_CHARS = 2000;
/** Rules pass over names that begin with a dot, where every other program keeps what it may do unasked. */
const SETTINGS = /(^|[\\/])opencode\.jsonc?$/i;
const PLAIN_ARGUMENTS = ['command', 'description', 'timeout', 'cwd', 'workdir'];

export const objectIn = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

/** All that is known of a call so far. */
export type KnownCall = ToolCallUpdate & { printed?: string };

/** An update holds only what has changed. */
export function withUpdate(known: KnownCall | undefined, update: ToolCallUpdate): KnownCall {
  const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  const printed = `${known?.printed ?? ''}${objectIn(update._meta?.terminal_output_delta).data ?? ''}`;
  return { ...known, ...(Object.fromEntries(given) as ToolCallUpdate), printed: printed.slice(-OUTPUT_CHARS) };
}

export function isOurs({ kind, title, rawInput, _meta: meta }: KnownCall): boolean {
  if (objectIn(objectIn(meta?.['gemini-cli']).mcp).server_name === SERVER) return true;
  const { server, command } = objectIn(rawInput);
  if (command !== undefined) return false;
  return (kind === 'execute' ? server === SERVER : (kind ?? 'other') === 'other') && OUR_TOOL.test(title ?? '');
}

const textIn = ({ content }: KnownCall): string =>
  (content ?? [])
    .flatMap((each) => (each.type === 'content' && each.content.type === 'text' ? each.content.text : []))
    .join('\n');

function commandCall(known: KnownCall, command: string, cwd: string): Partial<SessionCall> {
  const input = objectIn(known.rawInput);
  const note = known.rawInput ? '' : textIn(known);
  const folder = input.workdir ?? input.cwd ?? /^\[in (.*?)\]/.exec(note)?.[1] ?? cwd;
  const isPlain =
    path.resolve(cwd, String(folder)) === cwd && Object.keys(input).every((name) => PLAIN_ARGUMENTS.includes(name));
  const details = detailsOf({ ...input, command, ...(note && { note }) });
  return { tool: 'Bash', kind: 'command', subject: command, subjectIsAll: isPlain, unusual: !isPlain, details };
}

function fileCall(known: KnownCall, file: string): Partial<SessionCall> {
  const diffs = (known.content ?? []).flatMap((each) => (each.type === 'diff' && each.path === file ? each : []));
  const sides = diffs.flatMap(({ oldText, newText }): ToolCall['details'] => [
    ...(oldText ? [{ name: 'before', text: oldText, side: 'removed' as const }] : []),
    { name: 'after', text: newText, side: 'added' },
  ]);
  const details = [{ name: 'file', text: file }, ...(diffs.length ? sides : detailsOf(objectIn(known.rawInput)))];
  const reads = known.kind === 'read';
  return {
    tool: reads ? 'Read' : 'Edit',
    kind: reads ? 'read' : 'edit',
    subject: file,
    details,
    unusual: !reads && SETTINGS.test(file),
  };
}

/** Tools are named as in rules. A call on several files is one for each, so that each is judged by itself. */
export function callsOf(known: KnownCall, { titleIsCommand }: Preset, cwd: string): SessionCall[] {
  const { toolCallId: id, kind, title, name, locations, content } = known;
  const input = objectIn(known.rawInput);
  const base = plainCall({ id, input });
  const command = input.command ?? (titleIsCommand ? title : null);
  if (kind === 'execute' && typeof command === 'string')
    return [{ ...base, ...commandCall(known, withoutShell(command), cwd) }];

  const changed = (content ?? []).flatMap((each) => (each.type === 'diff' ? each.path : []));
  const files = [...new Set([...changed, ...(locations ?? []).map((each) => each.path)])];
  if (files.length && ['edit', 'delete', 'move', 'read'].includes(kind ?? ''))
    return files.map((file, at) => ({ ...base, id: at ? `${id} ${at}` : id, ...fileCall(known, file) }));

  const subject = clip(oneLine(title ?? ''), 1000);
  const note = textIn(known);
  const details = detailsOf({ title: title ?? '', ...input, ...(note && { note }) });
  // Its name may stand for many tools, so no rule covers it.
  return [{ ...base, tool: name ?? kind ?? 'tool', subject, details, unusual: true }];
}

/** A command that has run to its end may still have failed, and not every program says. */
export function endingFrom(kind: ToolCall['kind'], failed: boolean, code: number | null, printed: string): Ending {
  const outcome = failed || code ? 'failed' : kind === 'command' && code === null ? 'untold' : 'ok';
  return { outcome, code, output: printed.trimEnd().slice(-OUTPUT_CHARS) };
}

export function endingOf(known: KnownCall, { kind }: SessionCall): Ending {
  const codes = [objectIn(known._meta?.terminal_exit).exit_code, objectIn(objectIn(known.rawOutput).metadata).exit];
  const code = codes.find((each): each is number => Number.isInteger(each)) ?? null;
  return endingFrom(kind, known.status === 'failed', code, known.printed || textIn(known));
}

/** Only ever for this once: what is always allowed is the operator's to say, and to take back. */
export function reply({ options }: RequestPermissionRequest, allow: boolean): RequestPermissionResponse {
  const chosen = options.find(({ kind }) => kind === (allow ? 'allow_once' : 'reject_once'));
  return { outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' } };
}
