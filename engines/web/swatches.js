// What an export offers, as a form's own controls. So touch, keys and screen readers all work as they do in any form.

import { make, setText } from './markup.js';
import { asTitle, headingOf, swatchNumber, titleOf } from './picks.js';

/** @typedef {import('./files.js').Offer} Offer */
/** @typedef {(kind: string, name: string, part: string | null) => void} Choose */

/** Sizes are many, and look alike, so they are a list. @param {Offer} offer @param {Choose} choose */
function listOf({ kind, part, swatches }, choose) {
  const select = make('select', { 'aria-label': headingOf(kind, part) }, ...swatches.map(({ title }) => make('option', {}, title)));
  select.onchange = () => choose(kind, swatches[select.selectedIndex].name, part);
  return { controls: [select], check: (/** @type {number} */ number) => (select.selectedIndex = number) };
}

/** @param {Offer} offer @param {Choose} choose @param {number} row */
function radiosOf({ kind, part, swatches }, choose, row) {
  const inputs = swatches.map(({ name, title }) => make('input', { type: 'radio', name: `offer${row}`, value: name, 'aria-label': title }));
  const controls = swatches.map(({ name, title, colours }, i) => {
    const face = colours.length > 0 ? make('span', { class: 'colour' }) : make('span', {}, title);
    face.style.setProperty('--colours', `${colours[0]} 50%, ${colours.at(-1)} 50%`);
    inputs[i].onchange = () => choose(kind, name, part);
    return make('label', { title }, inputs[i], face);
  });
  return { controls, check: (/** @type {number} */ number) => inputs.forEach((input, i) => (input.checked = i === number)) };
}

export class Swatches {
  #rows;
  #text = make('input', { type: 'text', 'aria-label': 'Engraving', 'aria-describedby': 'left-out', placeholder: 'Inside the band', autocomplete: 'off' });
  #leftOut = make('small', { id: 'left-out', 'aria-live': 'polite' });

  /**
   * @param {HTMLElement} box
   * @param {import('./files.js').Site} site
   * @param {Choose} choose
   * @param {() => void} showEngraving
   */
  constructor(box, { offers, engraving }, choose, showEngraving) {
    this.offers = offers;
    this.#rows = offers.map((offer, row) => {
      const { controls, check } = offer.kind === 'size' ? listOf(offer, choose) : radiosOf(offer, choose, row);
      // A screen reader announces the checked input anyway.
      const [heading, chosen] = [make('span', {}, headingOf(offer.kind, offer.part)), make('span', { 'aria-hidden': 'true' })];
      return { check, heading, chosen, fieldset: make('fieldset', {}, make('legend', {}, heading, chosen), ...controls) };
    });
    Object.assign(this.#text, { maxLength: engraving?.maxLength ?? 0, oninput: () => choose('engraving', this.#text.value, null), onfocus: showEngraving });
    box.replaceChildren(
      ...this.#rows.map(({ fieldset }) => fieldset),
      ...(engraving ? [make('fieldset', {}, make('legend', {}, 'Engraving'), this.#text, this.#leftOut)] : []),
    );
  }

  /** Marks what the picture shows. @param {import('./loader.js').Scene} scene */
  show({ picks, overrides }) {
    this.offers.forEach((offer, row) => {
      const [{ kind, part, swatches }, { check, heading, chosen, fieldset }, picked] = [offer, this.#rows[row], picks.picked(row)];
      const ofBuild = { name: kind === 'variant' ? picks.variant : (picked?.name ?? ''), isOfTheRest: false };
      const { name, isOfTheRest } = kind in picks.live && !picked?.isOpaque ? overrides.shown(kind, part) : ofBuild;
      fieldset.disabled = picks.ignored.has(row);
      const number = name === null || fieldset.disabled ? -1 : swatchNumber(offer, name);
      check(number);
      heading.textContent = isOfTheRest ? asTitle(`other parts' ${kind}`) : headingOf(kind, part);
      const title = number >= 0 ? swatches[number].colours.length > 0 && swatches[number].title : name && titleOf(this.offers, kind, name);
      chosen.textContent = title ? `: ${title}` : '';
    });
  }

  /** @param {string | null} typed @param {string} fault What is wrong with that text. */
  showText(typed, fault) {
    if (this.#text.value !== (typed ?? '')) this.#text.value = typed ?? '';
    this.#text.setAttribute('aria-invalid', String(Boolean(fault)));
    setText(this.#leftOut, fault);
  }
}
