// The picture's name for a screen reader, with what has been chosen since the export.

import { lettered } from './engraving.js';
import { MATERIALS, partOf, titleOf } from './picks.js';

/** @param {string} alt @param {import('./loader.js').Scene} shown @param {import('./loader.js').Loader} loader */
export function spokenName(alt, shown, { site, alphabet }) {
  const { picks, overrides, choices } = shown;
  const named = (/** @type {string} */ title, /** @type {string | null} */ part) => (part ? `${title} ${part}` : title);
  const ofBuild = site.offers.flatMap(({ kind, part }, row) => {
    const swatch = picks.picked(row);
    return swatch && (swatch.isOpaque || !(kind in picks.live)) ? [named(swatch.title, partOf(kind, part))] : [];
  });
  const ofKind = (/** @type {string} */ kind) =>
    picks.live[kind].filter(([, name]) => name && overrides.shows(kind, name)).map(([part, name]) => named(titleOf(site.offers, kind, name), part));
  const { text } = lettered(choices.engraving, site, alphabet);
  const chosen = [picks.variant, ...ofBuild, ...MATERIALS.flatMap(ofKind), text && `engraved “${text}”`].filter(Boolean).join(', ');
  return chosen ? `${alt}${alt && '. '}Now shown with: ${chosen}` : alt;
}
