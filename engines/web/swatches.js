// What an export offers, as groups of radio buttons. So touch, keys and screen readers all work as they do in any form.

import { make } from './markup.js';

/** @typedef {import('./files.js').Offer} Offer */
/** @typedef {(kind: string, part: string | null) => import('./overrides.js').Shown} ShownFor */

/** `Rose gold`, from `rose-gold`. A colour or an index after a name is not for shoppers. @param {string} name */
export const asTitle = (name) => name.replace(/^#.*/, 'custom').replace(/(.):.*/, '$1').replace(/-/g, ' ').replace(/^./u, (letter) => letter.toUpperCase());

/** @type {(a: string, b: string) => boolean} */
const isSame = (a, b) => a.toLowerCase().replace(/[\s_]+/g, '-') === b.toLowerCase().replace(/[\s_]+/g, '-');

/** What a shopper calls a choice. @param {Offer[]} offers @param {string} kind @param {string} name */
export const titleOf = (offers, kind, name) =>
  offers.flatMap((offer) => (offer.kind === kind ? offer.swatches : [])).find((swatch) => isSame(swatch.name, name))?.title ?? asTitle(name);

/**
 * @param {HTMLElement} box
 * @param {Offer[]} offers
 * @param {(kind: string, name: string, part: string | null) => void} choose
 * @returns {(shownFor: ShownFor) => void} Marks what the picture shows.
 */
export function fillSwatches(box, offers, choose) {
  const groups = offers.map(({ kind, part, swatches }, number) => {
    const inputs = swatches.map(({ name, title }) => make('input', { type: 'radio', name: `offer${number}`, value: name, 'aria-label': title }));
    const labels = swatches.map(({ name, title, colours }, i) => {
      const face = colours.length > 0 ? make('span', { class: 'colour' }) : make('span', {}, title);
      face.style.setProperty('--colours', `${colours[0]} 50%, ${colours.at(-1)} 50%`);
      inputs[i].onchange = () => choose(kind, name, part);
      return make('label', { title }, inputs[i], face);
    });
    // A screen reader announces the checked input anyway.
    const [heading, chosenName] = [make('span', {}, asTitle(part ? `${part} ${kind}` : kind)), make('span', { 'aria-hidden': 'true' })];
    const show = (/** @type {ShownFor} */ shownFor) => {
      const { name, isOfTheRest } = shownFor(kind, part);
      const chosen = name === null ? undefined : swatches.find((swatch) => (name ? isSame(swatch.name, name) : swatch.isShown));
      inputs.forEach((input) => (input.checked = input.value === chosen?.name));
      heading.textContent = asTitle(part ? `${part} ${kind}` : isOfTheRest ? `other parts' ${kind}` : kind);
      const title = chosen ? chosen.colours.length > 0 && chosen.title : name && titleOf(offers, kind, name);
      chosenName.textContent = title ? `: ${title}` : '';
    };
    return { show, fieldset: make('fieldset', {}, make('legend', {}, heading, chosenName), ...labels) };
  });
  box.replaceChildren(...groups.map((group) => group.fieldset));
  return (shownFor) => groups.forEach(({ show }) => show(shownFor));
}
