import JSON5 from 'json5';
import { LIMITS } from './limits';
import { messageOf, unfenced } from './text';

/** Refuses deep nesting before a parser or serialiser can recurse into it. */
function checkNesting(text: string): void {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (quoted && char === '\\') at++;
    else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === ']' || char === '}') depth--;
    else if ((char === '[' || char === '{') && ++depth > LIMITS.nesting) {
      throw new Error(`it is nested more than ${LIMITS.nesting} levels deep`);
    }
  }
}

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/g;

/** JSON5 would drop the backslashes of a Windows path that was typed unescaped. One bad escape gives such a string away. */
function withPathsKept(text: string): string {
  const slashed = text.replace(/"(?:output_ref|stateDir|worktreeRoot)"\s*:\s*"[^"\n]*"/g, (pair) =>
    pair.replace(/\\+/g, '/'),
  );
  return slashed.replace(STRING, (string) => {
    const isPath = string.replace(/\\(["'\\/bfnrt]|u[\da-fA-F]{4})/g, '').includes('\\');
    return isPath ? string.replace(/\\./g, (pair) => (/["'\\]$/.test(pair) ? pair : `\\${pair}`)) : string;
  });
}

/** JSON as people and models type it: comments, trailing commas, single quotes. Never completes a cut-off file. */
export function readLooseJson(text: string): { value: unknown; strict: boolean } {
  if (!text.trim()) throw new Error('it is empty');
  checkNesting(text);
  try {
    return { value: JSON.parse(text), strict: true };
  } catch {
    try {
      return { value: JSON5.parse(withPathsKept(unfenced(text))), strict: false };
    } catch (error) {
      throw new Error(`it is not valid JSON (${messageOf(error).replace('JSON5: ', '')})`, { cause: error });
    }
  }
}

export const parseLooseJson = (text: string): unknown => readLooseJson(text).value;
