// The benchmark's helpers in the page. They live in the preload world, which shares the DOM.
const now = () => performance.timeOrigin + performance.now();

/** A message posted from an animation frame arrives once that frame has been painted. */
const nextPaint = () =>
  new Promise((resolve) =>
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(now());
      port2.postMessage(null);
    }),
  );

const find = (selector, text = '') =>
  [...document.querySelectorAll(selector)].find(({ textContent }) => textContent.includes(text));

/** When the first frame in which `check` holds was painted. */
const painted = (check) =>
  new Promise((resolve) => {
    const look = () => {
      if (!check()) return;
      observer.disconnect();
      resolve(nextPaint());
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    look();
  });

function type(selector, text) {
  find(selector).select();
  document.execCommand(text ? 'insertText' : 'delete', false, text);
}

/** Only the cards near the viewport are drawn. */
async function scrollToCard(id) {
  const list = find('.card-list');
  while (!find(`#card-${id}`)) {
    list.scrollBy(0, list.clientHeight);
    await nextPaint();
  }
  find(`#card-${id}`).scrollIntoView();
  await nextPaint();
}

const heapBytes = () => process.getHeapStatistics().usedHeapSize * 1024;

Object.assign(globalThis, { now, nextPaint, find, painted, type, scrollToCard, heapBytes });
void painted(() => find('article')).then((at) => require('electron').ipcRenderer.send('first-card', at));
