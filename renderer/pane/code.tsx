import { useEffect, useState, type ReactNode } from 'react';

/** Plain at once; coloured when the highlighter has loaded. */
export function Code({ language, text }: { language: string | undefined; text: string }) {
  const [coloured, setColoured] = useState<{ text: string; nodes: ReactNode } | null>(null);
  useEffect(() => {
    if (language)
      void import('./highlight').then(({ highlight }) => setColoured({ text, nodes: highlight(language, text) }));
  }, [language, text]);
  return <code>{coloured?.text === text ? coloured.nodes : text}</code>;
}
