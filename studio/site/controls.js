// An unseen element over each control that the viewer draws. A screen reader reads and presses them, Tab goes through
// them and on to the browser's own, and a field is a real one, so that a phone opens its keyboard for it.

import { viewerEvent } from './input.js';

/** @typedef {{id: string, role: string, name: string, value: string | null, isOn: boolean | null, isDisabled: boolean, place: number[]}} Control */

const FIELDS = ['textbox', 'spinbutton'];
const ONLY_READ = ['paragraph', 'img', 'progressbar'];

export class Controls {
  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();
  /** The control that the viewer has focused, and the one that the page last followed it to. */
  #focus = { now: '', followed: '' };
  /** The field whose text the user has changed since it took the focus. @type {EventTarget | null} */
  #edited = null;

  /** @param {HTMLElement} holder @param {HTMLElement} log @param {(event: object) => void} send */
  constructor(holder, log, send) {
    this.holder = holder;
    this.log = log;
    const idOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.target).dataset.id;
    holder.addEventListener('focusin', (event) => {
      this.#edited = null;
      this.#focus.followed = idOf(event) ?? '';
      if (idOf(event) !== this.#focus.now) send(viewerEvent('focus', {}, { id: idOf(event) }));
    });
    holder.addEventListener('focusout', (event) => {
      // The viewer sees for itself a press on its canvas, and another window leaves the focus where it is.
      const isByKey = !document.querySelector('canvas:active') && document.activeElement !== event.target;
      if (isByKey && !this.holds(event.relatedTarget) && idOf(event) === this.#focus.now) send(viewerEvent('blur'));
    });
    holder.oninput = (event) => {
      this.#edited = event.target;
      send(viewerEvent('text', {}, { id: idOf(event), text: /** @type {HTMLInputElement} */ (event.target).value }));
    };
    holder.onclick = (event) => void (/** @type {Element} */ (event.target).matches('input, [role=slider]') || send(viewerEvent('press', {}, { id: idOf(event) })));
  }

  /** @param {unknown} element */
  holds(element) {
    return element instanceof Element && element.parentElement === this.holder;
  }

  /** @param {{list: Control[], focus: string, messages: string[]}} controls */
  show({ list, focus, messages }) {
    this.#focus.now = focus;
    const before = this.#elements;
    this.#elements = new Map(list.map((control) => [control.id, this.#updated(before.get(control.id), control)]));
    arrange(this.holder, [...this.#elements.values()]);
    // Only a line that is added is spoken.
    const line = (/** @type {string} */ text) => [...this.log.children].find((own) => own.textContent === text) ?? Object.assign(document.createElement('p'), { textContent: text });
    arrange(this.log, [...new Set(messages)].map(line));
  }

  /** Moves the page's focus to where the viewer has moved its own. Call this when the viewer has heard every event. @param {HTMLElement} canvas */
  followFocus(canvas) {
    const { now, followed } = this.#focus;
    if (now === followed) return;
    const element = this.#elements.get(now);
    if (element || this.holds(document.activeElement) || (document.activeElement === document.body && document.hasFocus())) (element ?? canvas).focus({ preventScroll: true });
    if (element instanceof HTMLInputElement) element.select();
    this.#focus.followed = now;
  }

  /** @param {HTMLElement | undefined} earlier @param {Control} control */
  #updated(earlier, { id, role, name, value, isOn, isDisabled, place: [left, top, width, height] }) {
    const element = earlier?.role === role ? earlier : document.createElement(FIELDS.includes(role) ? 'input' : 'div');
    const [isText, isRange] = [role === 'paragraph', ['slider', 'progressbar'].includes(role)];
    const attributes = {
      role,
      'data-id': id,
      tabindex: ONLY_READ.includes(role) ? null : isDisabled ? -1 : 0,
      'aria-label': isText ? null : name,
      'aria-disabled': isDisabled || null,
      [role === 'button' ? 'aria-pressed' : 'aria-checked']: isOn,
      'aria-valuenow': isRange ? value : null,
      ...(element instanceof HTMLInputElement && { autocomplete: 'off', autocapitalize: 'off', spellcheck: false, enterkeyhint: 'done' }),
    };
    for (const [key, wanted] of Object.entries(attributes)) {
      if (wanted === null) element.removeAttribute(key);
      else if (element.getAttribute(key) !== String(wanted)) element.setAttribute(key, String(wanted));
    }
    Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    const text = isRange ? '' : (value ?? '');
    if (!(element instanceof HTMLInputElement)) {
      if (element.textContent !== text) element.textContent = text;
    } else if (element.value !== text && !(element === this.#edited && element === document.activeElement)) {
      element.value = text;
      // A number drops its unit when it takes the focus, and is then typed over.
      if (element === document.activeElement) element.select();
    }
    return element;
  }
}

/** Gives a parent these children. Those that are in place stay untouched, and so keep the focus. @param {Element} parent @param {Element[]} children */
function arrange(parent, children) {
  const wanted = new Set(children);
  [...parent.children].filter((child) => !wanted.has(child)).forEach((child) => child.remove());
  children.forEach((child, place) => parent.children[place] === child || parent.insertBefore(child, parent.children[place] ?? null));
}
