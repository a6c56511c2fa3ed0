// Reads a command line only as far as sh and PowerShell agree on it.

const BARE = String.raw`[\p{L}\p{N}_./:=%+,~*-]|(?<=\w)@`;
/** No expansion, escape, line break or typographic quote, which PowerShell takes for a real one. */
const QUOTABLE = String.raw`[^\p{C}\u2018-\u201E'"$\x60\\]`;
const WORD = String.raw`(?:${BARE}|'(?:${QUOTABLE}|")*'|"(?:${QUOTABLE}|')*")+`;
/** They send output nowhere that it could stay. */
const DISCARDS = String.raw`(?<= )(?:2>&1|[12]?> ?\/dev\/null)(?![^ ;|&])`;
const TOKEN = new RegExp(String.raw` *(?:(&&|\|\|?|;)|${DISCARDS}|(${WORD}))`, 'uy');
const LONGEST = 10_000;

/** In quotes, `*` and `~` name other files than they do bare, so they keep a backslash. */
const unquoted = (word: string): string =>
  word.replace(/'[^']*'|"[^"]*"/g, (part) => part.slice(1, -1).replace(/[*~]/g, '\\$&'));

/**
 * The words of each command in a list or pipeline. Null if the line does anything that the words do not show:
 * a substitution, a variable, a redirection, a subshell, a background job.
 */
export function plainCommands(line: string): string[][] | null {
  const text = line.trim();
  if (text.length > LONGEST) return null;
  const commands: string[][] = [[]];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length;) {
    const token = TOKEN.exec(text);
    // PowerShell stops parsing at --%, and would read what follows in another way.
    if (!token || token[2] === '--%') return null;
    if (token[1]) commands.push([]);
    if (token[2]) commands.at(-1)?.push(unquoted(token[2]));
  }
  return commands.filter((words) => words.length);
}

const QUOTED = String.raw`'[^']*'|"(?:[^"$\x60\\]|\\[^\n])*"`;
/** Only the system's own shells: an agent can name another program, and that must be seen. */
const WRAPPED = new RegExp(
  String.raw`^(?:/usr|/usr/local|/opt/homebrew)?/bin/(?:ba|z)?sh -l?c ((?:${QUOTED}|[\w./:=+,@%-])+)$`,
);

/** The line that a shell was given, where a program reports the shell's own command line. */
export function withoutShell(line: string): string {
  const script = line.length <= LONGEST ? WRAPPED.exec(line)?.[1] : undefined;
  const inside = (part: string): string =>
    part.startsWith('"') ? part.slice(1, -1).replace(/\\([$`"\\])/g, '$1') : part.slice(1, -1);
  return script?.replace(new RegExp(QUOTED, 'g'), inside) ?? line;
}
