export interface Question {
  model: string;
  system: string;
  prompt: string;
  signal: AbortSignal;
}

export interface Source {
  title: string;
  url: string;
}

/** One way of asking a model. Each call has a fresh context. A failure rejects with a sentence for the operator. */
export interface Backend {
  /** With no tools. `value` is what the model gave for the JSON Schema, not yet validated. */
  structured(question: Question, schema: Record<string, unknown>): Promise<{ value: unknown; tokens: number }>;
  /** With web search and nothing else. `sources` are what the searches really returned. */
  search(question: Question): Promise<{ text: string; sources: Source[]; tokens: number }>;
}

export const MAX_SEARCH_TURNS = 12;

interface Usage {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  cache_read_input_tokens?: number | null;
}

export const tokensIn = (usage: Usage = {}): number =>
  (usage.input_tokens ?? 0) +
  (usage.output_tokens ?? 0) +
  (usage.cache_creation_input_tokens ?? 0) +
  (usage.cache_read_input_tokens ?? 0);

export function httpFailure(status: number | null | undefined, model: string, detail: string): Error {
  const causes: Record<number, string> = {
    401: 'The key or login was refused',
    403: 'This account may not do that',
    404: `The model ${model} was not found. Choose another in Settings`,
    413: `The output is too large for ${model}`,
    429: 'The rate limit was reached. Try again shortly',
    529: 'The service is overloaded. Try again shortly',
  };
  const cause = /prompt is too long/i.test(detail) ? causes[413] : causes[status ?? 0];
  return new Error(`${cause ?? 'The request failed'} (${[status, detail.slice(0, 300)].filter(Boolean).join(': ')}).`);
}

export function stopFailure(reason: string | null | undefined): Error {
  if (reason === 'refusal') return new Error('The model refused to answer.');
  const cutOff = reason === 'max_tokens' || reason === 'model_context_window_exceeded';
  return new Error(cutOff ? `The model's reply was cut off (${reason}).` : `The model stopped early (${reason}).`);
}
