// The benchmark's helpers in the page. They live in the preload world, which shares the DOM.
const PATIENCE_MS = 90_000;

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
  new Promise((resolve, reject) => {
    const giveUp = () =>
      reject(new Error(`It never came. The page says:\n${document.body.innerText.slice(0, 3000)}\n`));
    const late = setTimeout(giveUp, PATIENCE_MS);
    const look = () => {
      if (!check()) return;
      clearTimeout(late);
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

let stalls;
/** The longest gap between two turns of the page's event loop since the last call. */
function longestStall() {
  const tick = () => (stalls = { at: now(), longest: stalls ? Math.max(stalls.longest, now() - stalls.at) : 0 });
  if (!stalls) setInterval(tick, 4);
  const { longest } = tick();
  stalls.longest = 0;
  return longest;
}

/** Scrolls by a share of the element's height in each frame. */
async function scrollThrough(selector, frames, share) {
  for (let frame = 0; frame < frames; frame++) {
    find(selector).scrollBy(0, find(selector).clientHeight * share);
    await nextPaint();
  }
}

const heapBytes = () => process.getHeapStatistics().usedHeapSize * 1024;

Object.assign(globalThis, {
  now,
  nextPaint,
  find,
  painted,
  type,
  scrollToCard,
  scrollThrough,
  longestStall,
  heapBytes,
});
void painted(() => find('article')).then((at) => require('electron').ipcRenderer.send('first-card', at));
