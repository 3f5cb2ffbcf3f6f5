// Which parts a selector means. The export has resolved each number and word, and a test holds the rest to the command.

/** @typedef {{names: string[], byWord: Record<string, number[]>, byNumber: number[][]}} PartTable From `selectors.rs`. */

/** @param {PartTable} table @param {string} typed A word, a name, `name*`, `3` or `3-5`. @returns {number[]} */
export function selected({ names, byWord, byNumber }, typed) {
  const selector = typed.trim().toLowerCase();
  if (Object.hasOwn(byWord, selector)) return byWord[selector];
  const [, first, last = first] = /^(\d+)(?:\s*-\s*(\d+))?$/.exec(selector) ?? [];
  const isRange = +first <= +last && +last < names.length;
  const isMeant = (/** @type {string} */ name, /** @type {number} */ part) =>
    isRange ? part >= +first && part <= +last : name === selector || (selector.endsWith('*') && name.startsWith(selector.slice(0, -1)));
  const parts = names.flatMap((name, part) => (isMeant(name, part) ? byNumber[part] : []));
  if (parts.length === 0) throw new RangeError(`no part is called "${typed}"`);
  return parts;
}
