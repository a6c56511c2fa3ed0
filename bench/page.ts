// Pieces of code for the page, as the window's features are timed with them.

export const button = (label, within = '') => `find('${within} button:not([aria-disabled]):enabled', '${label}')`;
export const press = (label, within = '') => `${button(label, within)}.click()`;
export const shows = (text, selector = 'body') => `find('${selector}', '${text}')`;
export const openTab = (name) => `find('[role=tab]', '${name}').click()`;

/** From a click on a card's button until the page shows something. */
export async function afterPress(app, id, label, check) {
  const clickedAt = await app.press(id, label);
  return (await app.shown(check)) - clickedAt;
}

/** Leaves the card alone in the list, so that it is drawn. */
export async function singleOut(app, id) {
  await app.inPage(`type('#search', '${id}')`);
  await app.shown(`find('#card-${id}') && document.querySelectorAll('article').length === 1`);
}
