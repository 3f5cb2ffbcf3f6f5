// Which of a folder's swatches the element's attributes stand for, and so which build of the piece is wanted.

/** The attributes that say what is shown. */
export const CHOICES = /** @type {const} */ (['variant', 'cut', 'carat', 'gem', 'metal', 'finish', 'size', 'engraving', 'view']);
/** The page changes these by itself, so any name will do. The export makes the others ahead, for the offered names. */
export const MATERIALS = /** @type {const} */ (['gem', 'metal', 'finish']);
const SHAPES = /** @type {const} */ (['cut', 'carat', 'size']);

/** @typedef {Record<typeof CHOICES[number], string | null>} Choices */
/** @typedef {[part: string | null, name: string]} Item */
/** @typedef {import('./files.js').Offer} Offer */
/** @typedef {import('./files.js').Swatch} Swatch */

/** @type {(a: Partial<Choices>, b: Partial<Choices>) => boolean} */
export const areSame = (a, b) =>
  CHOICES.every((kind) => {
    const [first, second] = [a, b].map((choices) => (choices[kind] ?? '').trim());
    return kind === 'engraving' ? first === second : first.toLowerCase() === second.toLowerCase();
  });

/** Like the command, accepts `Yellow Gold` for `yellow-gold`. @type {(a: string, b: string) => boolean} */
const isSameName = (a, b) => a.toLowerCase().replace(/[\s_-]+/g, '') === b.toLowerCase().replace(/[\s_-]+/g, '');

/** A part in one spelling. A cut or a weight with no part is the centre stone's. @type {(kind: string, part?: string | null) => string | null} */
export function partOf(kind, part) {
  const plain = part?.toLowerCase().replace(/^center$/, 'centre') ?? null;
  return plain === 'centre' && ['cut', 'carat'].includes(kind) ? null : plain;
}

/** Parses `ruby` or `centre=ruby, sides=diamond`, and puts the items for the whole piece first. @type {(text: string | null) => Item[]} */
export const itemsIn = (text) =>
  (text ?? '').split(',').filter((item) => item.trim()).map((item) => {
    const at = item.lastIndexOf('=');
    return /** @type {Item} */ ([at < 0 ? null : item.slice(0, at).trim(), item.slice(at + 1).trim()]);
  }).sort((a, b) => Number(a[0] !== null) - Number(b[0] !== null));

/**
 * Drops the items that say nothing. A part is named to stay as it was exported only while another choice could reach it.
 * @type {(items: Item[]) => Item[]}
 */
export const withoutIdle = (items) => items.filter(([part, name]) => name || (part && items.some((other) => other[1])));

/** The attribute's value for some items. @type {(items: Item[]) => string | null} */
export const asAttribute = (items) => items.map(([part, name]) => (part ? `${part}=${name}` : name)).join(',') || null;

/** `Rose gold`, from `rose-gold`. A colour or an index after a name is not for shoppers. @param {string} name */
export const asTitle = (name) => name.replace(/^#.*/, 'custom').replace(/(.):.*/, '$1').replace(/-/g, ' ').replace(/^./u, (letter) => letter.toUpperCase());

/** What a shopper calls a row. @type {(kind: string, part: string | null) => string} */
export const headingOf = (kind, part) => asTitle(kind === 'size' ? 'ring size' : partOf(kind, part) ? `${part} ${kind}` : kind);

/** What a shopper calls a choice. @param {Offer[]} offers @param {string} kind @param {string} name */
export const titleOf = (offers, kind, name) =>
  offers.flatMap((offer) => (offer.kind === kind ? offer.swatches : [])).find((swatch) => isSameName(swatch.name, name))?.title ?? asTitle(name);

/** The number of a row's swatch, or −1. An empty name is the exported one. @param {Offer} offer @param {string} name */
export const swatchNumber = ({ kind, swatches }, name) =>
  swatches.findIndex((swatch) => {
    if (!name) return swatch.isShown;
    if (kind === 'carat') return parseFloat(swatch.title) === parseFloat(name);
    if (kind === 'variant') return swatch.name.toLowerCase() === name.toLowerCase();
    return isSameName(swatch.name, name) || (kind === 'size' && isSameName(swatch.title, name));
  });

/** The one of some names that was asked for, in any case, or else the empty one. @type {(kind: string, all: object, name: string | null, errors: Error[]) => string} */
export function known(kind, all, name, errors) {
  const found = Object.keys(all).find((own) => own.toLowerCase() === (name ?? '').trim().toLowerCase());
  if (found === undefined) errors.push(new RangeError(`there is no ${kind} called "${name}" among [${Object.keys(all).filter(Boolean).join(', ')}]`));
  return found ?? '';
}

export class Picks {
  /** For each row, the number of the swatch that is picked. @type {(number | undefined)[]} */
  #numbers;
  /** The choices of materials that no swatch stands for. @type {{kind: string, part: string | null, name: string}[]} */
  unlisted = [];
  /** What is left to the page to change. @type {Record<string, Item[]>} */
  live = {};
  /** The items that name a swatch or, if they are materials, may yet be known. @type {Record<string, Item[]>} */
  taken = {};
  /** One for each choice that is left out. @type {Error[]} */
  errors = [];

  /** @param {import('./files.js').Site} site @param {Choices} choices */
  constructor({ offers, stages }, choices) {
    this.offers = offers;
    this.variant = known('variant', stages, choices.variant, this.errors);
    this.#numbers = offers.map(() => undefined);
    for (const kind of MATERIALS) {
      const items = withoutIdle(itemsIn(choices[kind]));
      this.taken[kind] = items;
      this.live[kind] = items.filter(([part, name]) => {
        const swatch = this.#pick(kind, part, name);
        if (!swatch) this.unlisted.push({ kind, part: partOf(kind, part), name });
        return !swatch?.isOpaque;
      });
    }
    for (const kind of SHAPES) {
      const items = itemsIn(choices[kind]).filter(([, name]) => name);
      const refused = items.filter(([part, name]) => !this.#pick(kind, part, name));
      this.taken[kind] = items.filter((item) => !refused.includes(item));
      this.errors.push(...refused.map(([part, name]) => new RangeError(`the ${kind} "${name}" is not offered${part ? ` for "${part}"` : ''}`)));
    }
    /** The rows that do not apply, as a cut does not to a pearl. */
    this.ignored = new Set(offers.flatMap((_, row) => this.picked(row)?.ignores ?? []));
    for (const row of this.ignored) {
      const { kind, part } = offers[row];
      [this.#numbers[row], this.taken[kind]] = [undefined, this.taken[kind].filter(([own]) => partOf(kind, own) !== partOf(kind, part))];
    }
    this.build = this.key((_, swatch) => swatch.remakes);
    /** @type {import('./files.js').Files} */
    this.files = { ...stages[this.variant], ...stages[this.variant].builds?.[this.build] };
  }

  /** @param {string} kind @param {string | null} part @param {string} name */
  #pick(kind, part, name) {
    const row = this.offers.findIndex((offer) => offer.kind === kind && partOf(kind, offer.part) === partOf(kind, part));
    const number = row < 0 ? -1 : swatchNumber(this.offers[row], name);
    if (number < 0) return undefined;
    this.#numbers[row] = number;
    return this.picked(row);
  }

  /** @param {number} row @returns {Swatch | undefined} */
  picked(row) {
    return this.offers[row].swatches[this.#numbers[row] ?? -1];
  }

  /** The key of some of these picks in the export's tables. @param {(offer: Offer, swatch: Swatch) => boolean} isMeant */
  key(isMeant) {
    const meant = this.#numbers.map((number, row) => (number !== undefined && isMeant(this.offers[row], this.offers[row].swatches[number]) ? number : ''));
    return meant.join().replace(/,+$/, '');
  }
}
