// Why a model gave no answer, as a sentence for the operator.
import { clip, oneLine } from '../shared/text';

const TROUBLE = 'The service, or a proxy on the way to it, is having trouble. Try again shortly';

/** A gateway answers with a whole web page, of which only the title is worth reading. */
function readable(detail: string): string {
  const page = /<(?:!doctype|html|head|body|title|h1)\b/i.test(detail);
  const text = page ? (/<(?:title|h1)[^<>]*>([^<]*)/i.exec(detail)?.[1] ?? '') : detail;
  return clip(oneLine(text), 300);
}

export function httpFailure(status: number | null | undefined, model: string, detail: string): Error {
  const causes: Record<number, string> = {
    401: 'The key or login was refused',
    403: 'This account may not do that',
    404: `The model ${model} was not found. Choose another in Settings`,
    413: `The output is too large for ${model}`,
    429: 'The rate limit was reached. Try again shortly',
    529: 'The service is overloaded. Try again shortly',
  };
  const code = /prompt is too long/i.test(detail) ? 413 : (status ?? 0);
  const cause = causes[code] ?? (code >= 500 ? TROUBLE : 'The request failed');
  const said = readable(detail).replace(new RegExp(`^(?:API Error: )?${status}\\b:? *`), '');
  const particulars = [status, said].filter(Boolean).join(': ');
  return new Error(particulars ? `${cause} (${particulars}).` : `${cause}.`);
}

export function stopFailure(reason: string | null | undefined): Error {
  if (!reason) return new Error('The reply did not come from a model. Check your proxy, or sign in to the network.');
  if (reason === 'refusal') return new Error('The model refused to answer.');
  if (reason === 'max_tokens' || reason === 'model_context_window_exceeded')
    return new Error("The model's reply was too long, and was cut off. Ask about less at once.");
  return new Error(`The model stopped before it had answered (${reason.replaceAll('_', ' ')}). Try again.`);
}
