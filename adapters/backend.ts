/** A PNG, JPEG, GIF or WebP. */
export interface Image {
  mediaType: string;
  bytes: Buffer;
}

export interface Question {
  model: string;
  system: string;
  prompt: string;
  images?: Image[];
  signal: AbortSignal;
  /** Writes the work's files into a new folder, for a model that can read them. */
  copyFiles?: ((dir: string) => Promise<void>) | undefined;
}

export interface Source {
  title: string;
  url: string;
}

/** One way of asking a model. Each call has a fresh context. A failure rejects with a sentence for the operator. */
export interface Backend {
  /** With no tools and no files: the app does the looking. `value` is what the model gave for the JSON Schema, not yet validated. */
  structured(question: Question, schema: Record<string, unknown>): Promise<{ value: unknown; tokens: number }>;
  /** With web search and nothing else. `sources` are what the searches really returned. */
  search(question: Question): Promise<{ text: string; sources: Source[]; tokens: number }>;
}

export type Reviewer = Pick<Backend, 'structured'>;

export const MAX_SEARCH_TURNS = 12;

/** The question as a message of the Messages API. */
export const contentOf = ({ prompt, images = [] }: Question) => [
  ...images.map(({ mediaType, bytes }) => ({
    type: 'image' as const,
    source: { type: 'base64' as const, media_type: mediaType as 'image/png', data: bytes.toString('base64') },
  })),
  { type: 'text' as const, text: prompt },
];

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
