// The price of what has been picked, from the amounts that the export took from its quotes.

/**
 * @typedef {{amount: number | null, doubts: string[]}} Entry An amount is in the currency's smallest unit.
 * @typedef {{code: string, decimals: number, before: string, betweenThousands: string, point: string, after: string}} Currency
 *
 * @typedef {object} Prices
 * @property {{currency: Currency, tax: string | null, addedTax: string[]}} till
 * @property {Record<string, Record<string, Record<string, Record<string, Entry>>>>} tables By variant, build, kind and picks.
 * @property {(number | null)[]} engraving For a text of 1, 2, 3… letters.
 *
 * @typedef {object} Price
 * @property {string | null} total With tax, as in `1234.50`. It is null if the price list cannot price these choices.
 * @property {string} currency
 * @property {string} text As the shop writes it.
 * @property {string | null} tax The name and rate of the tax that the total includes.
 * @property {string[]} caveats Why the total is an estimate.
 */

/**
 * @param {Prices} prices
 * @param {import('./picks.js').Picks} picks
 * @param {{engraving: string, isListed: boolean}} order
 * @returns {Price}
 */
export function priceOf({ till: { currency, tax, addedTax }, tables, engraving: charges }, picks, { engraving, isListed }) {
  const table = tables[picks.variant][picks.build];
  const [metal, gem] = ['metal', 'gem'].map((kind) => table[kind][picks.key((offer, swatch) => offer.kind === kind && !swatch.remakes)]);
  const letters = [...engraving].filter((letter) => letter.trim()).length;
  const amounts = [metal.amount, gem.amount, letters > 0 ? charges[letters - 1] : 0];
  if (!isListed || !amounts.every((amount) => typeof amount === 'number')) {
    return { total: null, currency: currency.code, text: 'Price to be confirmed', tax: null, caveats: [] };
  }
  // A doubt about the exported piece stays only if neither the metals nor the gems that were picked settle it.
  const holds = (/** @type {string} */ doubt) => !table.metal[''].doubts.includes(doubt) || [metal, gem].every(({ doubts }) => doubts.includes(doubt));
  const caveats = [...new Set([...metal.doubts, ...gem.doubts])].filter(holds);

  const [sum, [numerator, denominator]] = [BigInt(amounts.reduce((a, b) => a + b)), addedTax.map(BigInt)];
  const digits = String(sum + (2n * sum * numerator + denominator) / (2n * denominator)).padStart(currency.decimals + 1, '0');
  const [whole, fraction] = [digits.slice(0, digits.length - currency.decimals), digits.slice(digits.length - currency.decimals)];
  const written = `${currency.before}${whole.replace(/\B(?=(\d{3})+$)/g, () => currency.betweenThousands)}${fraction && currency.point}${fraction}${currency.after}`;
  return { total: `${whole}${fraction && '.'}${fraction}`, currency: currency.code, text: caveats.length > 0 ? `About ${written}` : written, tax, caveats };
}
