import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from './app';
import { bridge, call } from './bridge';
import { keepDrafts } from './drafts';
import { onClickCapture, onKeyDown } from './keyboard';
import { applyPush, useStore } from './store';

const root = createRoot(document.getElementById('root') as HTMLElement);

bridge.onPush((push) => {
  const first = useStore.getState().app === null;
  applyPush(push);
  // The first frame already has the cards.
  if (first) flushSync(() => root.render(<App />));
});
void call('subscribe').then(keepDrafts);
window.addEventListener('keydown', onKeyDown);
window.addEventListener('click', onClickCapture, { capture: true });
