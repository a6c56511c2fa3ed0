import type { Root } from 'hast';
import { common, createLowlight } from 'lowlight';

const lowlight = createLowlight(common);

export const highlight = (language: string, text: string): Root | null =>
  lowlight.registered(language) ? lowlight.highlight(language, text) : null;
