import os from 'node:os';
import path from 'node:path';

/** In the user's own folder, which is the same for every state folder. */
export const homeFile = (...names: string[]): string => path.join(os.homedir(), '.agenticos', ...names);
