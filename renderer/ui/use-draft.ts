import { useState } from 'react';
import { setDraft, useStore } from '../store';

/** A text that outlives its dialog and the app. `suggested` stands in until something is typed. */
export function useDraft(key: string, suggested = ''): [text: string, setText: (text: string) => void] {
  const text = useStore(({ drafts }) => drafts[key] ?? '');
  // An empty draft is no draft, but a box that has just been emptied must stay empty.
  const [touched, setTouched] = useState(false);
  function setText(next: string): void {
    setTouched(true);
    setDraft(key, next);
  }
  return [text || (touched ? '' : suggested), setText];
}
