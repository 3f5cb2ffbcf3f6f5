// The element's own shadow tree and style. Both are built through the DOM, so a page's Content Security Policy and
// Trusted Types need make no exception for them.

const STYLE = `
:host { display: flex; flex-direction: column; min-height: 0; font: 14px system-ui, sans-serif; }
:host([hidden]), [hidden] { display: none !important; }
.view { position: relative; flex: auto; aspect-ratio: 1; min-width: 0; min-height: 0; overflow: hidden; }
img, canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
img { object-fit: contain; }
canvas { visibility: hidden; cursor: grab; touch-action: pan-y; outline-offset: -3px; -webkit-tap-highlight-color: transparent; }
canvas:active { cursor: grabbing; }
.live canvas { visibility: visible; }
.view:focus { outline: none; }
.stale canvas { opacity: 0.25; transition: opacity 0s 0.15s; }
.live img { visibility: hidden; }
.bar { position: absolute; inset: auto 0 8px; display: flex; flex-wrap: wrap; gap: 6px; justify-content: center; align-items: center; pointer-events: none; }
p, button { margin: 0; padding: 6px 12px; border: 0; border-radius: 16px; font: inherit; color: #fff; background: #000b; text-align: center; }
p:empty { padding: 0; }
.hint { animation: 0.6s 3s forwards fade; }
@keyframes fade { to { opacity: 0; } }
button { pointer-events: auto; cursor: pointer; min-width: 44px; min-height: 44px; border-radius: 22px; }
.reset { position: absolute; top: 8px; right: 8px; display: grid; place-items: center; padding: 0; }
.progress { position: absolute; inset: 0 0 auto; height: 3px; background: linear-gradient(90deg, transparent, #888, transparent) -60% 0 / 35% 100% no-repeat; animation: sweep 1.2s linear infinite; }
@keyframes sweep { to { background-position: 160% 0; } }
.swatches { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 24px; flex: none; max-height: 45%; overflow-y: auto; }
fieldset { display: flex; flex-wrap: wrap; justify-content: center; min-width: 0; margin: 0; padding: 0 4px 4px; border: 0; }
legend { width: 100%; padding: 6px 0 0; text-align: center; white-space: nowrap; }
label { position: relative; display: grid; place-items: center; min-width: 44px; height: 44px; }
label input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
label span { padding: 5px 10px; margin: 0 4px; border: 1px solid #8888; border-radius: 16px; pointer-events: none; }
label .colour { width: 28px; height: 28px; padding: 0; margin: 0; forced-color-adjust: none; background: radial-gradient(circle at 35% 30%, #fffc, #fff0 40%, #0005), linear-gradient(135deg, var(--colours)); }
input:checked + span { outline: 2px solid; outline-offset: 2px; }
input:focus-visible + span { outline: 3px dashed; outline-offset: 2px; }
fieldset:disabled { opacity: 0.4; }
select, [type=text] { box-sizing: border-box; height: 44px; max-width: 100%; margin-top: 4px; padding: 0 12px; border: 1px solid #8888; border-radius: 22px; font: inherit; font-size: 16px; color: inherit; background: none; text-align: center; }
option { color: CanvasText; background: Canvas; }
small { display: block; width: 100%; text-align: center; }
.price { flex: none; padding: 6px 8px; text-align: center; }
strong { font-size: 1.4em; }
@media (prefers-reduced-motion: reduce) { .progress { animation: none; background: #888; } }
`;

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Record<string, string>, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, ...children);

/** @type {<T extends Element>(element: T, attributes?: Record<string, string>, ...children: (Node | string)[]) => T} */
function filled(element, attributes = {}, ...children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** A screen reader would repeat a text that is set again. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {ShadowRoot} root */
export function build(root) {
  const svg = (/** @type {string} */ tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const pen = { width: '20', height: '20', viewBox: '0 0 20 20', fill: 'none', stroke: 'currentColor', 'stroke-width': '2' };
  const icon = filled(svg('svg'), pen, filled(svg('path'), { d: 'M4 6.5a7 7 0 1 1-1 4M3.5 2.5v4.5h4.5' }));
  const part = (/** @type {string} */ name) => ({ class: name, part: name, hidden: '' });
  const back = 'Return to the first view';
  root.append(
    make('div', { class: 'view', part: 'view', tabindex: '-1' },
      make('img', { part: 'poster', hidden: '' }),
      make('canvas', { role: 'img', 'aria-describedby': 'keys' }),
      make('span', { id: 'keys', hidden: '' }, 'Arrow keys turn it, plus and minus zoom, and Home returns to the first view.'),
      make('div', { ...part('progress'), role: 'progressbar', 'aria-label': 'Loading the live view' }),
      make('button', { ...part('reset'), 'aria-label': back, title: back }, icon),
      make('div', { class: 'bar' }, make('p', { part: 'message', role: 'status' }), make('button', part('retry'), 'Try again')),
    ),
    make('div', part('swatches')),
    make('div', { ...part('price'), 'aria-live': 'polite' }, make('strong'), make('small')),
  );
  // A browser from before constructed style sheets still shows the poster.
  if (!root.adoptedStyleSheets) return root.append(make('style', {}, STYLE));
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
}
