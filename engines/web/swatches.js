// What an export offers, as groups of radio buttons. So touch, keys and screen readers all work as they do in any form.

import { choicesIn } from './overrides.js';

/** `Rose gold`, from `rose-gold`. A colour or an index after a name is not for shoppers. @param {string} name */
const asTitle = (name) => (name.replace(/(.):.*/, '$1') || 'original').replace(/-/g, ' ').replace(/^./u, (letter) => letter.toUpperCase());

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties?: object, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} box
 * @param {import('./files.js').Offer[]} offers
 * @param {(kind: string, name: string, part: string | null) => void} choose
 * @returns {(attribute: (kind: string) => string | null) => void} Shows what is chosen.
 */
export function fillSwatches(box, offers, choose) {
  const groups = offers.map(({ kind, part, isNamed, swatches }, number) => {
    const title = asTitle(part ? `${part} ${kind}` : kind);
    const inputs = swatches.map(({ name }) => make('input', { type: 'radio', name: `offer${number}`, value: name, onchange: () => choose(kind, name, part) }));
    const labels = swatches.map(({ name, colour }, i) => {
      const face = colour ? make('span', { className: 'colour' }) : make('span', {}, asTitle(name));
      face.style.setProperty('--colour', colour);
      inputs[i].setAttribute('aria-label', asTitle(name));
      return make('label', { title: asTitle(name) }, inputs[i], face);
    });
    // A screen reader announces the checked input anyway.
    const chosenName = make('span');
    chosenName.setAttribute('aria-hidden', 'true');
    const show = (/** @type {string | null} */ attribute) => {
      const said = kind === 'variant' ? [[null, attribute]] : choicesIn(attribute);
      const name = said.filter(([own]) => (own === null ? !isNamed : own.toLowerCase() === part?.toLowerCase())).at(-1)?.[1];
      const chosen = swatches.find((swatch) => (name ? swatch.name.toLowerCase() === name.toLowerCase() : swatch.isShown));
      inputs.forEach((input) => (input.checked = input.value === chosen?.name));
      chosenName.textContent = chosen?.colour ? `: ${asTitle(chosen.name)}` : '';
    };
    return { kind, show, fieldset: make('fieldset', {}, make('legend', {}, title, chosenName), ...labels) };
  });
  box.replaceChildren(...groups.map((group) => group.fieldset));
  return (attribute) => groups.forEach(({ kind, show }) => show(attribute(kind)));
}
