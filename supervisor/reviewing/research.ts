// Asks a model to search the web.
import type { Backend, Source } from '../../adapters/backend';
import { oneLine } from '../../shared/text';
import type { Findings } from '../../shared/verdict';
import { DATA_RULE, promptFor, within, type Subject } from './prompt';

const RESEARCH_DEADLINE_MS = 300_000;

const RESEARCHER = `You do research for a human operator who must decide on one stage of an agent's work. ${DATA_RULE}
Search the web to answer the operator's question. With no question, check the claims that the decision most depends on.
Keep private details out of your searches. Answer in Markdown, conclusion first. Say which source supports each finding, and what you could not confirm.`;

function sourceList(sources: Source[]): string {
  const unique = new Map(sources.filter(({ url }) => /^https?:\/\//i.test(url)).map(({ url, title }) => [url, title]));
  const link = ([url, title]: [string, string]): string =>
    `- [${oneLine(title).replace(/[\\[\]<>`*_]/g, '\\$&')}](<${url.replace(/[<>\s]/g, encodeURIComponent)}>)`;
  return unique.size ? [...unique].map(link).join('\n') : 'No search returned a source, so nothing above is confirmed.';
}

/** Searches leave the machine, so the researcher is sent neither the code nor the evidence. */
export async function research(
  backend: Backend,
  model: string,
  subject: Subject,
  cancel: AbortSignal,
): Promise<Findings> {
  const prompt = promptFor(model, subject, "The operator's question");
  const { text, sources, tokens } = await within(RESEARCH_DEADLINE_MS, cancel, (signal) =>
    backend.search({ model, system: RESEARCHER, prompt, signal }),
  );
  if (!text.trim()) throw new Error('The researcher returned nothing.');
  return { question: subject.ask, text: `${text.trim()}\n\n## Sources\n\n${sourceList(sources)}`, tokens };
}
