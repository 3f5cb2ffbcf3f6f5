// <gem-viewer src="ring/">: a folder that `gemcube export --engine web` wrote, live in any page.

import { Unsupported, loadSite } from './files.js';
import { listen } from './gestures.js';
import { build } from './markup.js';
import { choicesIn } from './overrides.js';
import { RenderLoop } from './render-loop.js';
import { fillSwatches, titleOf } from './swatches.js';

const CHOICES = /** @type {const} */ (['gem', 'metal', 'finish', 'variant', 'view']);
/** The prefix of a choice's URL parameter, since a shop has `variant` and `view` parameters of its own. */
const IN_URL = 'piece-';
/** The element starts to load when it is this near to the viewport. */
const LOAD_MARGIN = '150px';

const LACKS_DETAIL = 'Some of the picture could not be loaded.';
const LACKS_CHOICE = 'That choice could not be loaded.';

/** @typedef {import('./render-loop.js').Choices} Choices */

/** @type {(a: Partial<Choices>, b: Partial<Choices>) => boolean} */
const areSame = (a, b) => CHOICES.every((kind) => (a[kind] ?? '').trim().toLowerCase() === (b[kind] ?? '').trim().toLowerCase());

/** Server-side rendering has no `HTMLElement`. */
const Base = globalThis.HTMLElement ?? /** @type {any} */ (Object);

export class GemViewer extends Base {
  static observedAttributes = ['src', 'poster', 'alt', 'auto-rotate', 'controls', ...CHOICES];

  #root = this.attachShadow({ mode: 'open' });
  /** @type {import('./files.js').Site | undefined} */
  #site;
  /** @type {RenderLoop | undefined} */
  #loop;
  /** @type {Promise<void> | undefined} */
  #opening;
  /** @type {ReturnType<typeof fillSwatches> | undefined} */
  #showChosen;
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
  #online = () => this.#canRetry && this.#retry();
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
  /** `hero`, `top`, `front`, `side` or `head`. */
  get view() { return this.getAttribute('view'); }
  set view(value) { this.#set('view', value); }
  get autoRotate() { return this.hasAttribute('auto-rotate'); }
  set autoRotate(value) { this.toggleAttribute('auto-rotate', Boolean(value)); }
  /** `waiting`, `loading`, `refining`, `still`, `lost` or `failed`. */
  get state() { return this.dataset.state ?? 'waiting'; }

  /**
   * Changes one part's choice, and keeps the others'.
   * @param {string} kind `gem`, `metal`, `finish`, `variant` or `view`.
   * @param {string} name Empty for the exported one.
   * @param {string | null} [part]
   */
  choose(kind, name, part) {
    const others = ['variant', 'view'].includes(kind) ? [] : choicesIn(this.getAttribute(kind)).filter(([own]) => own !== (part ?? null));
    // A part must be named to stay as it was exported, but only while some other choice could reach it.
    const all = [...others, [part, name]].filter(([own, value], _, each) => value || (own && each.some((other) => other[1])));
    this.#set(kind, all.map(([own, value]) => (own ? `${own}=${value}` : value)).join(',') || null);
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
    return /** @type {Blob} */ (await this.#whenStill(() => new Promise((resolve) => canvas.toBlob(resolve, type, quality))));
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
      const refuse = () => this.state === 'failed' && reject(new Error(this.#message));
      if (!this.#loop || refuse()) return reject(new Error(this.#message || 'there is no live view to take a snapshot of'));
      this.addEventListener('statechange', refuse);
      this.#loop.whenStill(read).then(resolve).finally(() => this.removeEventListener('statechange', refuse));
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
      if (this.#isNear) this.#open();
    } else if (name === 'auto-rotate') {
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
    this.#loop?.setVisible(false);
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
    this.#showChosen = fillSwatches(this.#part('.swatches'), site.offers, (kind, name, part) => this.choose(kind, name, part));
    loop.setVisible(this.#isNear);
    loop.choose(this.#choices());
    this.#update();
  }

  #choices() {
    const { gem, metal, finish, variant, view } = this;
    return { gem, metal, finish, variant, view };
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
    this.#loop?.choose(this.#choices());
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
      history.replaceState(history.state, '', address);
    }
    if (!isTakingBack) this.#choose();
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

  /** The picture's name for a screen reader, with what has been chosen since the export. @param {string} alt */
  #spokenName(alt) {
    const [shown, offers] = [this.#loop?.shown, this.#site?.offers ?? []];
    const ofKind = (/** @type {'gem' | 'metal' | 'finish'} */ kind) => {
      const isShown = (/** @type {string} */ name) => [...(shown?.overrides.chosen[kind].values() ?? [])].some((own) => own.name === name);
      const own = choicesIn(shown?.choices[kind] ?? null).filter(([, name]) => name && isShown(name));
      return own.map(([part, name]) => `${titleOf(offers, kind, name)}${part ? ` ${part}` : ''}`);
    };
    const chosen = [shown?.variant, ...ofKind('gem'), ...ofKind('metal'), ...ofKind('finish')].filter(Boolean).join(', ');
    return chosen ? `${alt}${alt && '. '}Now shown with: ${chosen}` : alt;
  }

  /** Brings the shadow DOM up to date with the element's state. */
  #update() {
    const [site, shown, canvas, poster] = [this.#site, this.#loop?.shown, this.#part('canvas'), this.#part('img')];
    const address = this.getAttribute('poster') ?? (site && new URL(site.poster, site.folder).href);
    const [alt, choices, hasFailed] = [this.getAttribute('alt') ?? site?.alt ?? '', this.#choices(), this.state === 'failed'];
    const isPosterRight = areSame(choices, this.hasAttribute('poster') ? (this.#posterShows ?? this.#authored ?? choices) : {});
    if (address && poster.getAttribute('src') !== address) Object.assign(poster, { loading: 'lazy', src: address });
    Object.assign(poster, { hidden: !address || !(isPosterRight || hasFailed), alt });
    canvas.setAttribute('aria-label', this.#spokenName(alt));
    if (this.#isLive) canvas.tabIndex = 0;
    else canvas.removeAttribute('tabindex');
    this.#part('.view').classList.toggle('live', this.#isLive);
    this.#part('.view').style.background = site?.surround ?? '';
    const isWaiting = this.state === 'loading' || Boolean(this.#isLive && this.#loop?.isLoading);
    this.#part('.view').classList.toggle('stale', isWaiting && shown !== undefined && shown.choices.variant !== choices.variant);
    this.#part('.progress').hidden = !isWaiting;
    this.#part('.reset').hidden = !this.#isLive || !this.#wasMoved || Boolean(this.#loop?.camera?.isHome);
    this.#part('.retry').hidden = !this.#canRetry;
    const caption = hasFailed && address && !isPosterRight ? ' The picture does not show your choices.' : '';
    const message = this.#message ? this.#message + caption : this.#isLive && !this.#wasMoved ? 'Drag to turn' : '';
    this.#part('p').classList.toggle('hint', Boolean(message) && !this.#message);
    if (this.#part('p').textContent !== message) this.#part('p').textContent = message;
    this.#part('.swatches').hidden = !this.hasAttribute('controls') || !site?.offers.length || hasFailed;
    // While the picture is on its way, the swatch that the shopper has just checked stays so.
    if (shown && areSame(shown.choices, choices)) {
      this.#showChosen?.((kind, part) => (kind === 'variant' ? { name: shown.variant, isOfTheRest: false } : shown.overrides.shown(kind, part)));
    }
    if (this.#loop) this.#loop.spins = this.autoRotate && !this.#isHeld && !this.#calm.matches;
  }
}

if (globalThis.customElements && !customElements.get('gem-viewer')) customElements.define('gem-viewer', GemViewer);
