// Rules by which the operator allows a kind of call, and not just one. A call that is not plainly covered is asked about.
import * as z from 'zod/mini';
import { format } from './format';
import { isOwned } from './globs';
import { plainCommands } from './shell';
import type { ToolCall } from './tool-call';

const grantSchema = z.object({
  id: z.string(),
  rule: z.string(),
  /** It holds for every agent of a mission, or for one agent's present work. */
  scope: z.enum(['mission', 'agent']),
  /** The mission's id, or the work's. */
  holder: z.string(),
  at: z.number(),
});
export type Grant = z.infer<typeof grantSchema>;
export const GRANTS_FORMAT = format(z.object({ grants: z.array(grantSchema) }));

/** A call, and what only the disk can tell of it. */
export interface Asked {
  call: ToolCall;
  /** A path as it lies in the agent's folder, with links followed and slashes. Null if it is outside. */
  within(file: string): string | null;
}

interface Rule {
  tool: string;
  /** Null covers every call of the tool. */
  pattern: string | null;
}

function parseRule(text: string): Rule | null {
  const [, tool, pattern] = /^([\w.-]+)(?:\(([^]+)\))?$/.exec(text.trim()) ?? [];
  return tool ? { tool, pattern: pattern ?? null } : null;
}

const OPEN_END = /[ :]\*$/;

/** Plain words mean the same in each, so a rule for them holds in all. */
const SHELLS = ['Bash', 'PowerShell', 'Monitor'];

/** The word after one of these says what it will do. */
const WITH_VERBS =
  /^(git|gh|npm|pnpm|yarn|bun|deno|cargo|go|dotnet|docker|kubectl|make|just|mvnw?|gradlew?|bundle|rake|pip3?|uv|poetry|composer|terraform|aws|az|gcloud|brew|apt(-get)?)$/;
/** These run whatever they are given, so the rule names that too. */
const RUNNERS = /^(node|python[\d.]*|py|ruby|perl|php|java|(ba|z|da)?sh|pwsh|powershell|npx|bunx|uvx|tsx)$/;
/** These run other commands, destroy, or reach other machines. The rule offered is the very command. */
const ONLY_AS_GIVEN =
  /^(sudo|doas|env|xargs|eval|exec|time|timeout|nice|nohup|watch|command|cmd|find|sed|awk|rm|rmdir|del|mv|cp|ln|dd|tee|chmod|chown|p?kill|killall|curl|wget|ssh|scp|rsync|cd|(remove|move|copy|invoke|start|stop|set)-\w+)$/;

function stemLength(words: string[]): number | null {
  const at = words.findIndex((word) => !/^\w+=/.test(word));
  const [path = '', verb = ''] = words.slice(at);
  const program = path.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$/g, '');
  if (at < 0 || ONLY_AS_GIVEN.test(program) || (program === 'git' && /^(push|reset|clean|config)$/.test(verb)))
    return null;
  if (!WITH_VERBS.test(program) && !RUNNERS.test(program)) return at + 1;
  const length = at + (/^(run|run-script|exec|x|dlx|-m)$/.test(verb) || program === 'gh' ? 3 : 2);
  return words[length - 1] && !words[length - 1]?.startsWith('-') ? length : null;
}

/** They only cut down what is piped to them, or move within the agent's folder. */
function isHarmless([program = '', ...rest]: string[], { within }: Asked): boolean {
  if (program === 'cd')
    return rest.length === 1 && !/^[-~]|\.\.|\*/.test(rest[0] ?? '') && within(rest[0] ?? '') !== null;
  return /^(head|tail|wc)$/.test(program) && /^(-[nclw] ?)?[-+]?\d*$/.test(rest.join(' '));
}

const quoted = (word: string): string => (/^[\w./:=@%+,*~-]+$/.test(word) ? word : `'${word.replaceAll('\\', '')}'`);
/** A rule takes one line. */
const oneRule = (subject: string): string => (/\p{C}|^"|\*$/u.test(subject) ? JSON.stringify(subject) : subject.trim());
const hostOf = ({ subject }: ToolCall): string | null => (URL.canParse(subject) && new URL(subject).hostname) || null;

/** The rules that would cover a call and its likes. None for a call that must be read each time. */
export function suggestedRules(asked: Asked): string[] {
  const { tool, kind, subject, dialog, unusual } = asked.call;
  if (dialog || unusual) return [];
  const exact = [`${tool}(${oneRule(subject)})`];
  if (kind === 'command') {
    const rules = plainCommands(subject)
      ?.filter((words) => !isHarmless(words, asked))
      .map((words) => {
        const length = stemLength(words);
        const stem = words
          .slice(0, length ?? undefined)
          .map(quoted)
          .join(' ');
        // A command's own last star would read as "any further arguments".
        return length ? `${tool}(${stem} *)` : OPEN_END.test(stem) ? '' : `${tool}(${stem})`;
      });
    return rules?.length && !rules.includes('') && covering(rules, asked) ? [...new Set(rules)] : exact;
  }
  if (kind === 'edit' || kind === 'read') {
    const inFolder = [`${kind === 'edit' ? 'Edit' : 'Read'}(**)`];
    return covering(inFolder, asked) ? inFolder : exact;
  }
  const host = hostOf(asked.call);
  return [host ? `${tool}(domain:${host})` : tool];
}

function coversWords(pattern: string, words: string[]): boolean {
  const open = OPEN_END.test(pattern);
  const [stem, ...more] = plainCommands(open ? pattern.slice(0, -2) : pattern) ?? [];
  if (!stem || more.length || (!open && stem.length !== words.length)) return false;
  return stem.every((word, at) => word === words[at]);
}

/** As in a shell, a wildcard passes over names that begin with a dot: git's hooks and agents' settings live there. */
function coversFile(pattern: string, file: string | null): boolean {
  if (file === null) return false;
  const named = pattern.toLowerCase().split(/[\\/]/);
  if (file.split('/').some((name) => name.startsWith('.') && !named.includes(name.toLowerCase()))) return false;
  try {
    return isOwned([pattern], file);
  } catch {
    return false;
  }
}

/** Those of the rules that together cover the call. Null if they do not. */
export function covering(texts: string[], asked: Asked): string[] | null {
  const { call } = asked;
  const { kind, subject } = call;
  if (call.dialog || call.unusual) return null;
  const tools = [call.tool, kind === 'edit' && 'Edit', kind === 'read' && 'Read'];
  const find = (fits: (pattern: string | null) => boolean, among = tools): string | undefined =>
    texts.find((text) => {
      const rule = parseRule(text);
      return rule && among.includes(rule.tool) && fits(rule.pattern);
    });
  const whole = find((pattern) => {
    if (pattern === null) return kind === 'other';
    if (pattern === oneRule(subject)) return true;
    if (kind === 'edit' || kind === 'read') return coversFile(pattern, asked.within(subject));
    return kind === 'other' && pattern === `domain:${hostOf(call)}`;
  });
  if (whole) return [whole];
  const parts = kind === 'command' ? plainCommands(subject)?.filter((words) => !isHarmless(words, asked)) : null;
  const used = parts?.map((words) =>
    find((pattern) => pattern !== null && coversWords(pattern, words), [...tools, ...SHELLS]),
  );
  return used?.length && used.every((rule) => rule !== undefined) ? [...new Set(used)] : null;
}

/** The rules in what the operator typed, one a line. Throws unless they cover the call that is being answered. */
export function checkedRules(typed: string, asked: Asked): string[] {
  const rules = typed.split('\n').flatMap((line) => line.trim() || []);
  const bad = rules.find((rule) => !parseRule(rule));
  if (bad) throw new Error(`"${bad}" is not a rule. Write the tool, and in brackets what it may do.`);
  const used = covering(rules, asked);
  if (!used) throw new Error('That rule does not cover this request. Widen it, or use Allow once.');
  const idle = rules.find((rule) => !used.includes(rule));
  if (idle) throw new Error(`"${idle}" has no part in this request. Remove that line.`);
  return used;
}
