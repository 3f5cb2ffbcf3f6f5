// What a cart needs to know of a shopper's choices. It follows from the folder's tables, so it needs no picture.

import { asAttribute, headingOf, partOf, swatchNumber, titleOf } from './picks.js';
import { priceOf } from './prices.js';

/**
 * @typedef {object} Order
 * @property {string} sku The export's, and then a word for each option. It says whether there is an engraving, but not its text.
 * @property {{name: string, value: string}[]} options In a shopper's words, as for a line of a cart.
 * @property {import('./picks.js').Choices} choices The attributes that show this piece again.
 * @property {import('./prices.js').Price | null} price Null without a price list, and until that has loaded.
 */

/** @param {string} title */
const asCode = (title) => title.normalize('NFKD').replace(/[^\p{L}\p{N}./#]/gu, '').toUpperCase();

/**
 * @param {import('./files.js').Site} site
 * @param {import('./picks.js').Picks} picks
 * @param {object} rest
 * @param {import('./picks.js').Choices} rest.choices
 * @param {string} rest.engraving The text, as it would be cut.
 * @param {(kind: string, name: string) => boolean} rest.isMaterial Whether the page knows a name that no swatch has.
 * @param {import('./prices.js').Prices} [rest.prices]
 * @returns {Order}
 */
export function orderOf({ offers, sku }, picks, { choices, engraving, isMaterial, prices }) {
  const unlisted = picks.unlisted.filter(({ kind, name }) => !name || isMaterial(kind, name));
  const ofRow = (/** @type {import('./files.js').Offer} */ offer, /** @type {number} */ row) => {
    const { kind, part, swatches, followsWhole } = offer;
    if (picks.ignored.has(row) || unlisted.some((own) => own.kind === kind && own.part === partOf(kind, part))) return [];
    const [, ofWhole = ''] = (followsWhole && picks.live[kind]?.find(([own, name]) => own === null && isMaterial(kind, name))) || [];
    const name = kind === 'variant' ? picks.variant : ofWhole;
    const title = (picks.picked(row) ?? swatches[swatchNumber(offer, name)])?.title ?? titleOf(offers, kind, name);
    return [{ name: headingOf(kind, part), value: title, code: title }];
  };
  const hasVariantRow = offers.some(({ kind }) => kind === 'variant');
  const options = [
    ...(picks.variant && !hasVariantRow ? [{ name: 'Variant', value: picks.variant, code: picks.variant }] : []),
    ...offers.flatMap(ofRow),
    ...unlisted.map(({ kind, part, name }) => ({ name: headingOf(kind, part), value: titleOf(offers, kind, name || 'original'), code: `${part ?? ''}${name || 'original'}` })),
    ...(engraving ? [{ name: 'Engraving', value: engraving, code: 'engraved' }] : []),
  ];
  const isRefused = (/** @type {string} */ kind, /** @type {string} */ name) => picks.unlisted.some((own) => own.kind === kind && own.name === name && !unlisted.includes(own));
  const taken = Object.entries(picks.taken).map(([kind, items]) => [kind, asAttribute(items.filter(([, name]) => !isRefused(kind, name)))]);
  return {
    sku: [sku, ...options.map(({ code }) => asCode(code))].filter(Boolean).join('-'),
    options: options.map(({ name, value }) => ({ name, value })),
    choices: { ...choices, ...Object.fromEntries(taken), variant: picks.variant || null, engraving: engraving || null },
    price: prices ? priceOf(prices, picks, { engraving, isListed: unlisted.every(({ kind }) => kind === 'finish') }) : null,
  };
}
