// <gem-viewer src="ring/">: a folder that `gemcube export --engine web` wrote, live in any page.

import { Cart } from './cart.js';
import { Unsupported, loadSite } from './files.js';
import { listen } from './gestures.js';
import { build, setText } from './markup.js';
import { CHOICES, areSame, asAttribute, itemsIn, partOf, withoutIdle } from './picks.js';
import { RenderLoop } from './render-loop.js';
import { spokenName } from './spoken-name.js';
import { Swatches } from './swatches.js';

/** The prefix of a choice's URL parameter, since a shop has `variant` and `view` parameters of its own. */
const IN_URL = 'piece-';
/** The element starts to load when it is this near to the viewport. */
const LOAD_MARGIN = '150px';

const LACKS_DETAIL = 'Some of the picture could not be loaded.';
const LACKS_PRICE = 'The price could not be loaded.';
const LACKS_CHOICE = 'That choice could not be loaded.';

/** @typedef {import('./picks.js').Choices} Choices */

/** Server-side rendering has no `HTMLElement`. */
const Base = globalThis.HTMLElement ?? /** @type {any} */ (Object);

export class GemViewer extends Base {
  static observedAttributes = ['src', 'poster', 'alt', 'auto-rotate', 'controls', 'surroundings', ...CHOICES];
  static formAssociated = true;

  #root = this.attachShadow({ mode: 'open' });
  /** @type {import('./files.js').Site | undefined} */
  #site;
  /** @type {RenderLoop | undefined} */
  #loop;
  /** @type {Promise<void> | undefined} */
  #opening;
  /** @type {Swatches | undefined} */
  #swatches;
  #cart = new Cart(this, this.#root);
  /** The choices in the page's own markup, before any from the address. @type {Choices | undefined} */
  #authored;
  /** What the `poster` attribute shows, if that is not the markup's choices. @type {Choices | undefined} */
  #posterShows;
  /** Choices that were taken back, since their files did not come. @type {Choices | undefined} */
  #refused;
  #isTakingBack = false;
  #isHeld = false;
  #calm = matchMedia('(prefers-reduced-motion: reduce)');
  #isNear = false;
  #isLive = false;
  #wasMoved = false;
  #hasNewChoices = false;
  #message = '';
  #canRetry = false;
  #nearness = new IntersectionObserver((entries) => this.#setNear(Boolean(entries.at(-1)?.isIntersecting)), { rootMargin: LOAD_MARGIN });
  #resizing = new ResizeObserver(() => this.#loop?.restart());
  #online = () => this.#canRetry && this.#choose();
  #spinAnew = () => (this.#update(), this.autoRotate && this.#loop?.restart());

  constructor() {
    super();
    build(this.#root);
    listen(this.#part('canvas'), {
      move: (change) => {
        this.#wasMoved = true;
        this.#loop?.move(change);
        this.#update();
      },
      reset: () => this.reset(),
      hold: (isHeld) => {
        this.#isHeld = isHeld;
        this.#spinAnew();
      },
      ownsWheel: () => this.hasAttribute('wheel-zoom'),
    });
    // The piece holds still while its engraving is typed.
    for (const type of ['focusin', 'focusout']) this.#part('.swatches').addEventListener(type, this.#spinAnew);
    this.#part('.reset').onclick = () => (this.reset(), this.#part('canvas').focus({ preventScroll: true }));
    // The button goes, so the focus moves to the picture.
    this.#part('.retry').onclick = () => (this.#part(this.#isLive ? 'canvas' : '.view').focus({ preventScroll: true }), this.#retry());
  }

  /** The exported folder. */
  get src() { return this.getAttribute('src'); }
  set src(value) { this.#set('src', value); }
  /** `ruby`, or by part: `centre=ruby, sides=diamond`. */
  get gem() { return this.getAttribute('gem'); }
  set gem(value) { this.#set('gem', value); }
  /** A metal, for the whole piece or by part: `rose-gold, head=platinum`. */
  get metal() { return this.getAttribute('metal'); }
  set metal(value) { this.#set('metal', value); }
  /** A finish, for the whole piece or by part: `band=satin`. */
  get finish() { return this.getAttribute('finish'); }
  set finish(value) { this.#set('finish', value); }
  /** One of the model's sets of materials. */
  get variant() { return this.getAttribute('variant'); }
  set variant(value) { this.#set('variant', value); }
  /** An offered cut, for the centre stone or by part: `oval`, `sides=pear`. */
  get cut() { return this.getAttribute('cut'); }
  set cut(value) { this.#set('cut', value); }
  /** An offered weight, written as `cut` is. */
  get carat() { return this.getAttribute('carat'); }
  set carat(value) { this.#set('carat', value); }
  /** An offered ring size: `US6.5`. */
  get size() { return this.getAttribute('size'); }
  set size(value) { this.#set('size', value); }
  /** The text inside the band. */
  get engraving() { return this.getAttribute('engraving'); }
  set engraving(value) { this.#set('engraving', value); }
  /** `hero`, `top`, `front`, `side` or `head`. */
  get view() { return this.getAttribute('view'); }
  set view(value) { this.#set('view', value); }
  get autoRotate() { return this.hasAttribute('auto-rotate'); }
  set autoRotate(value) { this.toggleAttribute('auto-rotate', Boolean(value)); }
  /** `waiting`, `loading`, `refining`, `still`, `lost` or `failed`. */
  get state() { return this.dataset.state ?? 'waiting'; }
  /** Whether the still picture is path traced. */
  get isTraced() { return this.state === 'still' && Boolean(this.#loop?.isTraced); }
  /** What a cart needs of the choices, once the folder's description has loaded. */
  get order() { return structuredClone(this.#cart.order); }

  /**
   * Changes one part's choice, and keeps the others'.
   * @param {string} kind One of the attributes that hold a choice, such as `gem`.
   * @param {string} name Empty for the exported one.
   * @param {string | null} [part]
   */
  choose(kind, name, part) {
    if (['variant', 'view', 'size', 'engraving'].includes(kind)) return this.#set(kind, name || null);
    const others = itemsIn(this.getAttribute(kind)).filter(([own]) => partOf(kind, own) !== partOf(kind, part));
    this.#set(kind, asAttribute(withoutIdle([...others, [partOf(kind, part), name]])));
  }

  /** Returns to the first view. */
  reset() {
    this.#loop?.reset();
  }

  /**
   * The finished picture, without the controls.
   * @param {string} [type]
   * @param {number} [quality]
   * @returns {Promise<Blob>}
   */
  async snapshot(type = 'image/png', quality) {
    const canvas = /** @type {HTMLCanvasElement} */ (this.#part('canvas'));
    const encode = () => new Promise((resolve) => canvas.toBlob(resolve, type, quality));
    return /** @type {Blob} */ (await (this.#loop?.isStill && !this.#hasNewChoices ? encode() : this.#whenStill(encode)));
  }

  /**
   * The finished picture in linear light, as `render` writes to EXR.
   * @returns {Promise<{width: number, height: number, rgba: Float32Array}>}
   */
  linearSnapshot() {
    return this.#whenStill((film) => ({ width: film.size[0], height: film.size[1], rgba: film.read() }));
  }

  /** @template T @param {(film: import('./film.js').Film) => T} read @returns {Promise<T>} */
  async #whenStill(read) {
    await (this.#opening ?? this.#open());
    return new Promise((resolve, reject) => {
      const loop = this.#loop;
      const refuse = () => (this.state === 'failed' || loop !== this.#loop) && reject(new Error(this.#message || 'the folder has changed'));
      if (!loop || refuse()) return reject(new Error(this.#message || 'there is no live view to take a snapshot of'));
      this.addEventListener('statechange', refuse);
      loop.whenStill(read).then(resolve).finally(() => this.removeEventListener('statechange', refuse));
    });
  }

  connectedCallback() {
    const self = /** @type {any} */ (this);
    // A script may have set properties before the element was defined.
    for (const name of ['src', 'autoRotate', ...CHOICES].filter((name) => Object.hasOwn(this, name))) {
      const value = self[name];
      delete self[name];
      self[name] = value;
    }
    this.#authored ??= this.#choices();
    const kept = new URLSearchParams(this.hasAttribute('keep-in-url') ? location.search : '');
    CHOICES.filter((kind) => kept.has(IN_URL + kind)).forEach((kind) => this.#set(kind, kept.get(IN_URL + kind) || null));
    this.#nearness.observe(this);
    this.#resizing.observe(this.#part('canvas'));
    addEventListener('online', this.#online);
    this.#calm.addEventListener('change', this.#spinAnew);
    this.#update();
  }

  /** @param {HTMLFormElement | null} form */
  formAssociatedCallback(form) {
    this.#cart.join(form);
    // The form may be sent before the element has been scrolled to.
    if (this.#cart.isInForm && !this.#opening) this.#open();
  }

  formResetCallback() {
    if (this.#authored) this.#setChoices(this.#authored);
  }

  disconnectedCallback() {
    this.#nearness.disconnect();
    this.#resizing.disconnect();
    removeEventListener('online', this.#online);
    this.#calm.removeEventListener('change', this.#spinAnew);
    this.#setNear(false);
  }

  /** @param {string} name @param {string | null} before @param {string | null} value */
  attributeChangedCallback(name, before, value) {
    if (before === value) return;
    if (name === 'src') {
      this.#close();
      this.#site = undefined;
      this.#setState('waiting');
      if (this.#isNear || this.#cart.isInForm) this.#open();
    } else if (name === 'auto-rotate' || name === 'surroundings') {
      this.#update();
      this.#loop?.restart();
    } else if (name === 'poster' && this.#authored) {
      // A script that gives another poster gives its choices in the same task.
      queueMicrotask(() => ((this.#posterShows = this.#choices()), this.#update()));
    } else if (CHOICES.some((kind) => kind === name) && !this.#hasNewChoices) {
      // Attributes set in the same task are applied as one change.
      this.#hasNewChoices = true;
      queueMicrotask(() => this.#applyChoices());
    }
    this.#update();
  }

  /** @param {string} name @param {string | null} value */
  #set(name, value) {
    if (value === null || value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  /** @param {boolean} isNear */
  #setNear(isNear) {
    this.#isNear = isNear;
    this.#loop?.setVisible(isNear);
    if (isNear && !this.#opening) this.#open();
  }

  #close() {
    this.#loop?.close();
    [this.#loop, this.#opening, this.#isLive, this.#message, this.#canRetry] = [undefined, undefined, false, '', false];
  }

  #open() {
    this.#close();
    if (!this.src) return undefined;
    this.#setState('loading');
    /** @type {Promise<void>} */
    const opening = loadSite(this.src).then(
      (site) => void (opening === this.#opening && this.#start(site)),
      (error) => void (opening === this.#opening && this.#fail(error, true)),
    );
    return (this.#opening = opening);
  }

  /** @param {import('./files.js').Site} site */
  #start(site) {
    /** @type {RenderLoop} */
    const loop = new RenderLoop(site, /** @type {HTMLCanvasElement} */ (this.#part('canvas')), {
      state: (state) => loop === this.#loop && this.state !== 'failed' && this.#setState(state),
      error: (error, isFatal) => loop === this.#loop && this.#fail(error, isFatal),
      lacks: (shown) => loop === this.#loop && this.#lack(shown),
    });
    [this.#site, this.#loop] = [site, loop];
    const showEngraving = () => ((this.#wasMoved = true), loop.showEngraving());
    this.#swatches = new Swatches(this.#part('.swatches'), site, (kind, name, part) => this.choose(kind, name, part), showEngraving);
    this.#update();
    loop.setVisible(this.#isNear);
    this.#load();
  }

  /** Loads what the choices need, and whatever failed to load before. */
  #load() {
    const site = this.#site;
    this.#loop?.choose(this.#choices());
    if (!site) return;
    const lack = (/** @type {unknown} */ error) => {
      if (site !== this.#site || this.state === 'failed') return;
      [this.#message, this.#canRetry] = [LACKS_PRICE, true];
      this.#fail(error, false);
    };
    this.#cart.loadPrices(site).catch(lack).then(() => this.#update());
  }

  #choices() {
    return /** @type {Choices} */ (Object.fromEntries(CHOICES.map((kind) => [kind, this.getAttribute(kind)])));
  }

  /** @param {Choices} choices */
  #setChoices(choices) {
    CHOICES.forEach((kind) => this.#set(kind, choices[kind] || null));
  }

  /** Offers to try a download again. If the new choices cannot be shown, those that are shown take their place. @param {Choices} [shown] */
  #lack(shown) {
    [this.#message, this.#canRetry, this.#refused] = [shown ? LACKS_CHOICE : LACKS_DETAIL, true, shown && this.#choices()];
    if (shown) this.#setChoices(shown);
    this.#isTakingBack = this.#hasNewChoices;
    this.#update();
  }

  #retry() {
    if (this.#refused) this.#setChoices(this.#refused);
    if (!this.#hasNewChoices) this.#choose();
  }

  /** Applies the current choices. This also retries a failed download. */
  #choose() {
    if (this.#canRetry && !this.#isLive) return void this.#open();
    this.#load();
    if (!this.#isLive) return;
    [this.#message, this.#canRetry, this.#refused] = ['', false, undefined];
    this.#setState('refining');
  }

  #applyChoices() {
    const isTakingBack = this.#isTakingBack;
    this.#hasNewChoices = this.#isTakingBack = false;
    if (!this.#opening) return;
    if (this.hasAttribute('keep-in-url')) {
      const [address, choices] = [new URL(location.href), this.#choices()];
      // An empty parameter undoes a choice that the markup makes.
      CHOICES.forEach((kind) => (choices[kind] || this.#authored?.[kind] ? address.searchParams.set(IN_URL + kind, choices[kind] ?? '') : address.searchParams.delete(IN_URL + kind)));
      try {
        history.replaceState(history.state, '', address);
      } catch (error) {
        // Safari limits how often, and a sandboxed frame may not at all.
        this.#fail(error, false);
      }
    }
    if (!isTakingBack) this.#choose();
    this.#update();
    this.dispatchEvent(new CustomEvent('change', { detail: this.#choices(), bubbles: true }));
  }

  /** @param {unknown} error @param {boolean} isFatal */
  #fail(error, isFatal) {
    console.error(error);
    if (isFatal) {
      this.#loop?.setVisible(false);
      [this.#isLive, this.#canRetry] = [false, !(error instanceof Unsupported)];
      this.#message = error instanceof Unsupported ? `This browser cannot show the live view: ${error.message}.` : 'The live view could not be loaded.';
      this.#setState('failed');
    }
    this.dispatchEvent(new CustomEvent('error', { detail: error }));
  }

  /** @param {string} state */
  #setState(state) {
    const [isNew, isFirstFrame] = [state !== this.dataset.state, !this.#isLive && ['refining', 'still'].includes(state)];
    this.dataset.state = state;
    this.#isLive ||= isFirstFrame;
    this.#update();
    if (isFirstFrame && this.#root.activeElement === this.#part('.view')) this.#part('canvas').focus({ preventScroll: true });
    if (isFirstFrame) this.dispatchEvent(new Event('load'));
    if (isNew) this.dispatchEvent(new CustomEvent('statechange', { detail: state }));
  }

  /** Brings the shadow DOM up to date with the element's state. */
  #update() {
    const [site, shown, canvas, poster] = [this.#site, this.#loop?.shown, this.#part('canvas'), this.#part('img')];
    const address = this.getAttribute('poster') ?? (site && new URL(site.poster, site.folder).href);
    const [alt, choices, hasFailed] = [this.getAttribute('alt') ?? site?.alt ?? '', this.#choices(), this.state === 'failed'];
    const isPosterRight = areSame(choices, this.hasAttribute('poster') ? (this.#posterShows ?? this.#authored ?? choices) : {});
    if (address && poster.getAttribute('src') !== address) Object.assign(poster, { loading: 'lazy', src: address });
    Object.assign(poster, { hidden: !address || !(isPosterRight || hasFailed), alt });
    canvas.setAttribute('aria-label', shown && this.#loop ? spokenName(alt, shown, this.#loop.loader) : alt);
    if (this.#isLive) canvas.tabIndex = 0;
    else canvas.removeAttribute('tabindex');
    this.#part('.view').classList.toggle('live', this.#isLive);
    this.#part('.view').style.background = site?.surround ?? '';
    const isWaiting = this.state === 'loading' || Boolean(this.#isLive && this.#loop?.isLoading);
    this.#part('.view').classList.toggle('stale', Boolean(isWaiting && shown && !areSame(shown.choices, choices)));
    this.#part('.progress').hidden = !isWaiting;
    this.#part('.reset').hidden = !this.#isLive || !this.#wasMoved || Boolean(this.#loop?.camera?.isHome);
    this.#part('.retry').hidden = !this.#canRetry;
    const caption = hasFailed && address && !isPosterRight ? ' The picture does not show your choices.' : '';
    const message = this.#message ? this.#message + caption : this.#isLive && !this.#wasMoved ? 'Drag to turn' : '';
    this.#part('p').classList.toggle('hint', Boolean(message) && !this.#message);
    setText(this.#part('p'), message);
    this.#part('.swatches').hidden = !this.hasAttribute('controls') || !(site?.offers.length || site?.engraving) || hasFailed;
    // While the picture is on its way, the swatch that the shopper has just checked stays so.
    if (shown && areSame(shown.choices, choices)) this.#swatches?.show(shown);
    // Attributes set in the same task make one order.
    if (!this.#hasNewChoices) this.#cart.update(this.#loop, choices);
    this.#swatches?.showText(choices.engraving, this.#cart.fault);
    if (!this.#loop) return;
    this.#loop.spins = this.autoRotate && !this.#isHeld && !this.#calm.matches && this.#root.activeElement?.matches('[type=text]') !== true;
    this.#loop.surroundings = this.getAttribute('surroundings');
  }
}

if (globalThis.customElements && !customElements.get('gem-viewer')) customElements.define('gem-viewer', GemViewer);
