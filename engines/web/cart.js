// Hands an element's order to the page around it: as the price, as an event, and as the value of its form.

import { lettered } from './engraving.js';
import { loadBundle } from './files.js';
import { setText } from './markup.js';
import { orderOf } from './order.js';
import { Picks, areSame } from './picks.js';

/** A canvas as a PNG file, at once, since a form cannot wait. @param {HTMLCanvasElement} canvas @param {string} name */
const asFile = (canvas, name) =>
  new File([Uint8Array.from(atob(canvas.toDataURL().split(',')[1]), (byte) => byte.charCodeAt(0))], name, { type: 'image/png' });

/** JSON that survives a page of any encoding. @param {object} order */
const inAscii = (order) => JSON.stringify(order).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export class Cart {
  /** @type {import('./order.js').Order | null} */
  order = null;
  /** What is wrong with the engraving. */
  fault = '';
  /** @type {{site?: import('./files.js').Site, table?: import('./prices.js').Prices}} */
  #prices = {};
  #isPictured = false;
  #leaveForm = new AbortController();

  /** @param {import('./gem-viewer.js').GemViewer} viewer @param {ShadowRoot} root */
  constructor(viewer, root) {
    this.viewer = viewer;
    this.root = root;
    // A browser from before forms took custom elements still shows the poster.
    this.internals = /** @type {ElementInternals | undefined} */ (viewer.attachInternals?.());
  }

  get isInForm() {
    return Boolean(this.internals?.form && this.viewer.hasAttribute('name'));
  }

  /** @param {import('./files.js').Site} site */
  async loadPrices(site) {
    const prices = (this.#prices = this.#prices.site === site ? this.#prices : { site });
    if (site.prices) prices.table ??= await loadBundle(site, site.prices);
  }

  /** @param {HTMLFormElement | null} form */
  join(form) {
    this.#leaveForm.abort();
    this.#leaveForm = new AbortController();
    form?.addEventListener('formdata', ({ formData }) => {
      const [name, canvas] = [this.viewer.getAttribute('name'), /** @type {HTMLCanvasElement} */ (this.root.querySelector('canvas'))];
      if (name && formData.has(name) && this.#isPictured) formData.set(`${name}-snapshot`, asFile(canvas, 'snapshot.png'));
    }, { signal: this.#leaveForm.signal });
  }

  /**
   * @param {import('./render-loop.js').RenderLoop | undefined} loop
   * @param {import('./picks.js').Choices} choices
   */
  update(loop, choices) {
    const [before, site] = [JSON.stringify(this.order), loop?.loader.site];
    const pictured = loop?.shown && areSame(loop.shown.choices, choices) ? loop.shown : undefined;
    const { text: engraving, leftOut } = site ? lettered(choices.engraving, site, loop?.loader.alphabet) : { text: '', leftOut: '' };
    const isMaterial = (/** @type {string} */ kind, /** @type {string} */ name) => pictured?.overrides.shows(kind, name) ?? true;
    const prices = this.#prices.site === site ? this.#prices.table : undefined;
    this.order = site ? orderOf(site, pictured?.picks ?? new Picks(site, choices), { choices, engraving, isMaterial, prices }) : null;
    [this.fault, this.#isPictured] = [leftOut && `This cannot be engraved: ${leftOut}`, Boolean(pictured)];
    const isUnchecked = this.isInForm && (!this.order || (engraving && !loop?.loader.alphabet));
    const refusal = this.fault || (isUnchecked ? 'The piece has not loaded yet.' : '');
    this.internals?.setValidity?.({ customError: Boolean(refusal) }, refusal, /** @type {HTMLElement} */ (this.root.querySelector('[type=text]')) ?? undefined);

    const [box, price] = [/** @type {HTMLElement} */ (this.root.querySelector('.price')), this.order?.price];
    box.hidden = !this.viewer.hasAttribute('controls') || !site?.prices;
    setText(box.children[0], price?.text ?? '\u00a0');
    setText(box.children[1], [price?.tax && `Includes ${price.tax}.`, ...(price?.caveats ?? [])].filter(Boolean).join(' '));
    if (JSON.stringify(this.order) === before) return;
    this.internals?.setFormValue?.(this.order && inAscii(this.order));
    if (!this.order) return;
    const detail = { ...structuredClone(this.order), snapshot: this.viewer.snapshot.bind(this.viewer) };
    // A listener may choose again, which must wait for this update to end.
    queueMicrotask(() => this.viewer.dispatchEvent(new CustomEvent('order', { detail, bubbles: true })));
  }
}
