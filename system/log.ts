// The log of the app, or of the agents' side. Each keeps its file and the one before it.
import { homeFile } from '../state/home';

let file = '';

export const logFile = (): string => file || homeFile('logs', 'agents.log');

export const logTo = (chosen: string): void => void (file = chosen);

/** The library brings Node's network modules with it, which is too slow for start-up. */
export const logged = (text: string): Promise<void> =>
  import('./log-writer').then(({ write }) => write(logFile(), text));

export const log = (text: string): void => void logged(text);

export const logError = (error: unknown): void => log((error instanceof Error && error.stack) || String(error));
