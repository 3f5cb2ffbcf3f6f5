// How a shopper looks at a ring in <gem-viewer>, and chooses its materials.

import assert from 'node:assert/strict';
import { PHONE, drag, host, openShop, origin, redPixels, runAll, seen, touch, until } from './shopper.js';

const RING = '<gem-viewer src="/site/ring/" style="width: 200px"></gem-viewer>';

await runAll({
  'twenty on a page all draw, and one far below waits': {
    async run(page) {
      const tile = '<gem-viewer src="/site/stone/" style="width: 40px; float: left"></gem-viewer>';
      await openShop(page, `${tile.repeat(20)}<div style="height: 2000px; clear: both"></div>${RING}`);
      await page.waitForFunction(() => document.querySelectorAll('[data-state=still]').length === 20);
      const pictures = await page.locator('[data-state=still] canvas').evaluateAll((all) => all.map((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL()));
      assert.deepEqual([new Set(pictures).size, pictures[0].length > 1000], [1, true]);
      assert.equal(host.asked.filter((path) => path.endsWith('model.bin')).join(), '/site/stone/model.bin');
      await page.locator('gem-viewer').last().scrollIntoViewIfNeeded();
      await page.waitForFunction(() => document.querySelectorAll('[data-state=still]').length === 21);
    },
  },
  'a swipe up scrolls the page, and one sideways turns the ring': {
    device: PHONE,
    async run(page) {
      await openShop(page, RING);
      const first = await seen(page);
      await touch(page, [[40, 100]], [[160, 105]]);
      const turned = await seen(page);
      assert.notEqual(turned.sum, first.sum);
      assert.equal(await page.evaluate('scrollY'), 0);
      await touch(page, [[100, 180]], [[103, 120]]);
      await page.waitForFunction('scrollY > 20');
      assert.deepEqual(await seen(page), turned);
    },
  },
  'the wheel scrolls the page, over the element and over the exported page in a frame': {
    async run(page) {
      for (const body of [RING, '<iframe src="/site/stone/index.html"></iframe>']) {
        await openShop(page, body);
        await until(page.frames().at(-1) ?? page);
        await page.mouse.move(100, 60);
        await page.mouse.wheel(0, 100);
        await page.waitForFunction('scrollY > 50');
        await page.goto('about:blank');
      }
    },
  },
  'a pinch never loses the piece, and a button, a double tap and a key all return': {
    device: PHONE,
    async run(page) {
      await openShop(page, RING);
      const first = await seen(page);
      const pinch = (/** @type {number} */ x, /** @type {number} */ y) => touch(page, [[x - 8, y], [x + 8, y]], [[x - 40, y], [x + 40, y]]);
      const returns = [
        () => page.getByRole('button', { name: 'Return to the first view' }).tap(),
        async () => (await page.touchscreen.tap(100, 100), page.touchscreen.tap(100, 100)),
        () => page.locator('canvas').press('Home'),
      ];
      // The stone, the finger hole, and an empty corner.
      for (const [number, [x, y]] of [[100, 42], [100, 110], [45, 185]].entries()) {
        await pinch(x, y);
        await pinch(x, y);
        assert.ok((await seen(page)).covered > (number === 0 ? 0.9 : 0.3), `pinched at ${x}, ${y}`);
        await returns[number]();
        assert.deepEqual(await seen(page), first);
      }
      await page.locator('canvas').press('=');
      assert.ok((await seen(page)).covered > 1.1 * first.covered);
      for (let presses = 0; presses < 13; presses++) await page.locator('canvas').press('+');
      assert.ok((await seen(page)).covered > 0.9);
    },
  },
  'a ring that was exported from above stays in the frame as it is dragged': {
    async run(page) {
      await openShop(page, '<gem-viewer src="/site/top" style="width: 320px; height: 180px"></gem-viewer>');
      await until(page);
      for (let drags = 0; drags < 3; drags++) {
        await drag(page, [160, 150], [160, 105]);
        const { covered, onBorder } = await seen(page);
        assert.deepEqual([covered > 0.03, onBorder], [true, 0]);
      }
    },
  },
  'a folder that comes late does not paint over the one that took its place': {
    async run(page) {
      /** @type {Promise<import('playwright-core').Route>} */
      const held = new Promise((resolve) => page.route('**/whole/stage.bin*', resolve));
      await openShop(page, '<gem-viewer src="/site/whole/" gem="ruby" style="width: 200px"></gem-viewer>');
      const route = await held;
      await page.evaluate('void Object.assign(document.querySelector("gem-viewer"), { gem: null, src: "/site/stone/" })');
      await until(page);
      const before = await redPixels(page);
      await route.continue();
      await page.waitForTimeout(5000);
      assert.equal(await redPixels(page), before);
    },
  },
  'a second export shows on the next visit': {
    async run(page) {
      await page.goto(`${origin}/site/stone/index.html`);
      assert.ok((await seen(page)).red < 0.02);
      host.isExportedAgain = true;
      await page.goto('about:blank');
      await page.goto(`${origin}/site/stone/index.html`);
      assert.ok((await seen(page)).red > 0.1);
    },
  },
  'a dropped connection is tried again, and a missing file offers to': {
    mayComplain: true,
    async run(page) {
      Object.assign(host, { drops: 1, isMissing: true });
      await openShop(page, RING);
      await page.getByRole('progressbar').waitFor();
      await until(page, 'failed');
      assert.equal(host.asked.filter((path) => path.endsWith('model.bin')).length, 2);
      assert.equal(await page.getByRole('status').innerText(), 'The live view could not be loaded.');
      assert.ok(await page.getByRole('img', { name: 'Gold' }).evaluate((poster) => /** @type {HTMLImageElement} */ (poster).naturalWidth > 0));
      assert.equal(await page.locator('canvas').getAttribute('tabindex'), null);
      host.isMissing = false;
      await page.getByRole('button', { name: 'Try again' }).click();
      await until(page);
      assert.equal(await page.getByRole('status').innerText(), 'Drag to turn');
      assert.ok(await page.getByRole('img', { name: 'Gold' }).evaluate((canvas) => canvas.matches(':focus')));
    },
  },
  'an old iPhone is told why it has only the poster': {
    mayComplain: true,
    async run(page) {
      await page.addInitScript('delete window.DecompressionStream');
      await openShop(page, RING);
      await until(page, 'failed');
      assert.match(await page.getByRole('status').innerText(), /iOS 16\.4/);
      assert.equal(await page.getByRole('button').count(), 0);
    },
  },
  'a transparent export lets a dark page show through': {
    device: { colorScheme: 'dark' },
    async run(page) {
      for (const body of [RING, '<iframe src="/site/stone/index.html" style="border: 0"></iframe>']) {
        await openShop(page, `<style>html { color-scheme: dark; background: #402 }</style>${body}`);
        await until(page.frames().at(-1) ?? page);
        const [corner, outside] = [4, 350].map((x) => page.screenshot({ clip: { x, y: 4, width: 4, height: 4 } }));
        assert.deepEqual(await corner, await outside);
      }
    },
  },
  'swatches work by key and by touch, download no model, and stay in the address': {
    device: { ...PHONE, viewport: { width: 260, height: 420 } },
    async run(page) {
      await page.goto(`${origin}/site/ring/index.html`);
      await until(page);
      assert.equal(await page.title(), 'Our_ring');
      await page.evaluate('addEventListener("change", (event) => (window.changed = event.detail))');
      await page.getByRole('group', { name: 'Centre gem' }).getByRole('radio', { name: 'Diamond', checked: true }).press('ArrowRight');
      await page.getByRole('radio', { name: 'Platinum' }).tap();
      const chosen = await seen(page);
      assert.ok(chosen.red > 0.012);
      assert.deepEqual(await page.evaluate('[changed.gem, changed.metal]'), ['centre=ruby', 'platinum']);
      assert.equal(host.asked.filter((path) => path.endsWith('model.bin')).length, 1);
      await page.reload();
      assert.deepEqual(await seen(page), chosen);
      assert.ok(await page.getByRole('radio', { name: 'Ruby' }).isChecked());
    },
  },
  'it turns by itself, coarsely on a slow GPU, and a wrong name is only told of': {
    mayComplain: true,
    device: { viewport: { width: 700, height: 700 }, reducedMotion: 'no-preference' },
    async run(page) {
      await openShop(page, '<gem-viewer src="/site/ring/" auto-rotate></gem-viewer>');
      await page.waitForFunction(() => (document.querySelector('gem-viewer')?.shadowRoot?.querySelector('.live canvas[width]')?.getAttribute('width') ?? '700') < '400');
      const told = await page.evaluate(`new Promise((resolve) => {
        const viewer = Object.assign(document.querySelector('gem-viewer'), { autoRotate: false, gem: 'rubby' });
        viewer.addEventListener('error', (event) => resolve(event.detail.message));
      })`);
      assert.match(String(told), /no gem called "rubby"/);
      await until(page);
      assert.equal(await page.locator('canvas').getAttribute('width'), '700');
    },
  },
  'a part keeps its choice, and the shop its parameters': {
    mayComplain: true,
    async run(page) {
      host.body = '<gem-viewer src="/site/ring/" controls keep-in-url style="width: 200px"></gem-viewer>';
      await page.goto(`${origin}/shop.html?variant=4012345`);
      const first = await seen(page);
      assert.ok(await page.locator('.swatches').evaluate((box) => box.scrollHeight <= box.clientHeight));
      assert.equal((await page.locator('canvas').boundingBox())?.height, 200);
      await page.evaluate('viewer = document.querySelector("gem-viewer"), viewer.choose("metal", "rose-gold", "head")');
      await page.getByRole('radio', { name: 'Platinum' }).click();
      await page.waitForURL(/variant=4012345&piece-metal=head%3Drose-gold%2Cplatinum$/);
      await page.evaluate('viewer.choose("metal", "", "head")');
      await page.getByRole('radio', { name: 'Original' }).click();
      assert.deepEqual(await seen(page), first);
    },
  },
  'a ring that is dragged upright still fits when the phone is turned': {
    device: { ...PHONE, viewport: { width: 200, height: 420 } },
    async run(page) {
      await openShop(page, '<gem-viewer src="/site/top" style="width: 100vw; height: 100vh"></gem-viewer>');
      await until(page);
      await drag(page, [100, 300], [100, 200]);
      await until(page);
      await page.setViewportSize({ width: 420, height: 200 });
      const { covered, onBorder } = await seen(page);
      assert.deepEqual([covered > 0.03, onBorder], [true, 0]);
    },
  },
  'a choice shows before its light and surroundings have come, and those can be tried again': {
    mayComplain: true,
    device: { viewport: { width: 260, height: 420 } },
    async run(page) {
      /** @type {import('playwright-core').Route[]} */
      const held = [];
      await page.route('**/surroundings.bin*', (route) => void held.push(route));
      await page.goto(`${origin}/site/whole/index.html`);
      await until(page, 'refining');
      await page.route('**/light*', (route) => void held.push(route));
      await page.getByRole('radio', { name: 'Ruby' }).click();
      await page.getByRole('radio', { name: 'Platinum' }).click();
      await page.getByRole('img', { name: 'Now shown with: Ruby centre, Platinum' }).waitFor();
      assert.ok((await redPixels(page)) > 100 && (await page.getByRole('progressbar').isVisible()));
      while (held.length < 2) await page.waitForTimeout(50);
      await Promise.all(held.map((route) => route.fulfill({ status: 404 })));
      await page.getByText('Some of the picture could not be loaded.').waitFor();
      assert.ok(await page.getByRole('radio', { name: 'Ruby' }).isChecked());
      await page.unrouteAll();
      await page.getByRole('button', { name: 'Try again' }).click();
      await until(page);
      assert.ok(host.asked.includes('/site/whole/surroundings.bin') && (await page.getByRole('progressbar').count()) === 0);
    },
  },
  'a variant that cannot be loaded is taken back, from the swatches and the address too': {
    mayComplain: true,
    async run(page) {
      await page.goto(`${origin}/site/variants/index.html`);
      await until(page);
      assert.ok(await page.getByRole('group', { name: 'Metal' }).getByRole('radio', { name: 'Original' }).isChecked());
      await page.route('**/stage-*', (route) => route.fulfill({ status: 404 }));
      await page.getByRole('radio', { name: 'Gold: rose' }).click();
      await page.getByText('That choice could not be loaded.').waitFor();
      await page.getByRole('group', { name: 'Variant' }).getByRole('radio', { name: 'Original', checked: true }).waitFor();
      assert.ok(!page.url().includes('variant='));
      await page.unrouteAll();
      await page.getByRole('button', { name: 'Try again' }).click();
      await page.getByRole('img', { name: 'Now shown with: Gold: rose' }).waitFor();
      assert.ok(page.url().includes('piece-variant=') && (await page.getByRole('radio', { name: 'Gold: rose' }).isChecked()));
    },
  },
  'labels tell what the picture shows, however it was chosen': {
    async run(page) {
      const legends = async () => (await until(page), page.locator('legend').allInnerTexts());
      await openShop(page, '<gem-viewer src="/site/ring/" controls gem="center=ruby" metal="head=Rose Gold, silver" style="width: 200px"></gem-viewer>');
      assert.deepEqual(await legends(), ['Centre gem: Ruby', "Other parts' metal: Silver"]);
      await openShop(page, '<gem-viewer src="/site/named/" controls style="width: 200px"></gem-viewer>');
      assert.deepEqual(await legends(), ["Other parts' gem: Diamond", 'Metal: Original two-tone', 'Head metal: White gold']);
      const titles = await page.locator('input').evaluateAll((all) => all.map((input) => input.getAttribute('aria-label')));
      assert.deepEqual(titles.slice(1, 7), ['Pink sapphire 1', 'Pink sapphire 2', 'Yellow sapphire', 'Original two-tone', 'Yellow gold', 'Blue metal']);
    },
  },
  "Original stays in a link, and holds for a part under the whole ring's metal": {
    async run(page) {
      await openShop(page, '<gem-viewer src="/site/ring/" metal="platinum" controls keep-in-url style="width: 200px"></gem-viewer>');
      await until(page);
      await page.getByRole('radio', { name: 'Original' }).click();
      const original = await seen(page);
      await page.reload();
      assert.deepEqual(await seen(page), original);
      await page.evaluate('viewer = document.querySelector("gem-viewer"), viewer.metal = "head=platinum"');
      const platinumHead = await seen(page);
      await page.evaluate('viewer.metal = "platinum", viewer.choose("metal", "", "band")');
      assert.deepEqual(await seen(page), platinumHead);
    },
  },
  "a friend's link never shows the poster of another ring": {
    mayComplain: true,
    async run(page) {
      host.isMissing = true;
      /** @type {Promise<import('playwright-core').Route>} */
      const held = new Promise((resolve) => page.route('**/model.bin*', resolve));
      await page.goto(`${origin}/site/ring/index.html?piece-gem=centre%3Druby`);
      const route = await held;
      assert.equal(await page.getByRole('img').count(), 0);
      await route.continue();
      await page.getByText('The picture does not show your choices.').waitFor();
      assert.equal(await page.getByRole('img').count(), 1);
    },
  },
  "one folder's hanging light, and a file that was cached cut off, stop no other ring": {
    mayComplain: true,
    async run(page) {
      host.cutOffs = 1;
      await page.route('**/top/light*', () => {});
      await openShop(page, `<gem-viewer src="/site/top/" style="width: 40px"></gem-viewer>${RING}`);
      await until(page);
      assert.deepEqual(await page.locator('gem-viewer').evaluateAll((all) => all.map((own) => own.dataset.state)), ['loading', 'still']);
      assert.equal(host.asked.filter((path) => path.endsWith('/ring/stage.bin')).length, 2);
    },
  },
  'a context that is away for five seconds comes back': {
    mayComplain: true,
    async run(page) {
      await page.addInitScript(`{
        const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind === 'webgl2' && Date.now() < window.backAt ? null : (window[kind] = get.call(this, kind, ...rest));
        };
      }`);
      await openShop(page, RING);
      const first = await seen(page);
      await page.evaluate('backAt = Date.now() + 5000, webgl2.getExtension("WEBGL_lose_context").loseContext()');
      assert.deepEqual(await seen(page), first);
    },
  },
  'a strict policy, with Trusted Types, changes nothing': {
    async run(page) {
      const layouts = [];
      for (host.policy of ['', "default-src 'self'; require-trusted-types-for 'script'"]) {
        await page.goto(`${origin}/site/ring/index.html?${layouts.length}`);
        await until(page);
        layouts.push([await page.locator('canvas').boundingBox(), await page.locator('label').last().boundingBox()]);
      }
      assert.deepEqual(layouts[1], layouts[0]);
    },
  },
  'it does not turn by itself while it is held, or for those who ask for less motion': {
    async run(page) {
      await openShop(page, '<gem-viewer src="/site/stone/" auto-rotate style="width: 60px"></gem-viewer>');
      await until(page);
      await page.emulateMedia({ reducedMotion: 'no-preference' });
      await until(page, 'refining');
      await page.mouse.move(30, 30);
      await page.mouse.down();
      await until(page);
      await page.mouse.up();
      await until(page, 'refining');
    },
  },
});
