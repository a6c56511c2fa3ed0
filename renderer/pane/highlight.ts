import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';

const lowlight = createLowlight(common);

export const highlight = (language: string, text: string): ReactNode =>
  lowlight.registered(language) ? toJsxRuntime(lowlight.highlight(language, text), { Fragment, jsx, jsxs }) : text;
