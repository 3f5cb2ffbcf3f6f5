// How a shopper builds a ring, and puts it in the cart.

import assert from 'node:assert/strict';
import { PHONE, host, openShop, origin, runAll, seen, until } from './shopper.js';

/** @typedef {import('playwright-core').Page} Page */

const FORM = `<form method="post" action="/cart" enctype="multipart/form-data">
  <gem-viewer src="/site/builder/" name="ring" controls style="width: 240px"></gem-viewer><button>Add to cart</button></form>`;
const TALL = { ...PHONE, viewport: { width: 260, height: 640 } };

/** @type {(page: Page) => Promise<import('../web/order.js').Order>} */
const orderOf = (page) => page.evaluate('document.querySelector("gem-viewer").order');
/** @type {(page: Page, words: string) => Promise<unknown>} */
const shownWith = async (page, words) => (await page.getByRole('img', { name: `Now shown with: ${words}` }).waitFor(), until(page));

await runAll({
  'a choice downloads only what differs, and a link brings it all back': {
    device: TALL,
    async run(page) {
      /** The kinds of file that have been asked for since the last call. */
      const fetched = () => [...new Set(host.asked.splice(0).map((path) => path.replace(/.*\/|(-\d+)?\..*/g, '')))].sort();
      await page.goto(`${origin}/site/builder/index.html`);
      await until(page);
      assert.ok(!fetched().includes('letters'));
      assert.deepEqual(await page.getByRole('group', { name: 'Carat' }).locator('label').allInnerTexts(), ['1.5 ct', '2 ct']);
      await page.getByRole('radio', { name: 'Platinum' }).tap();
      await shownWith(page, 'Platinum');
      assert.deepEqual(fetched(), []);
      await page.getByRole('combobox', { name: 'Ring size' }).selectOption('US 7');
      await shownWith(page, 'US 7, Platinum');
      assert.deepEqual(fetched(), ['model', 'stage']);
      await page.getByRole('radio', { name: 'Oval' }).tap();
      await shownWith(page, 'Oval, US 7, Platinum');
      assert.deepEqual(fetched(), ['model', 'stage', 'tables']);
      await page.getByRole('radio', { name: 'Round' }).tap();
      await shownWith(page, 'Round, US 7, Platinum');
      assert.deepEqual(fetched(), []);
      const [picture, order] = [await seen(page), await orderOf(page)];
      assert.equal(order.sku, 'R100-ROUND-1.5CT-DIAMOND-PLATINUM-US7');
      assert.match(await page.locator('.price').innerText(), /^(About )?\$[\d,]+\.\d\d\s+Includes Sales tax at 8.25%/);
      await page.reload();
      assert.deepEqual([await seen(page), await orderOf(page)], [picture, order]);
    },
  },
  'a pearl has no cut and no weight, and a diamond gets them back': {
    device: TALL,
    async run(page) {
      await page.goto(`${origin}/site/builder/index.html?piece-cut=Oval&piece-carat=2.0`);
      await shownWith(page, 'Oval, 2 ct');
      await page.getByRole('radio', { name: 'Pearl' }).tap();
      await shownWith(page, 'Pearl centre');
      assert.ok((await page.getByRole('radio', { name: 'Oval' }).isDisabled()) && !(await page.getByRole('radio', { name: 'Oval' }).isChecked()));
      assert.deepEqual((await orderOf(page)).options.map(({ name }) => name), ['Centre gem', 'Metal', 'Ring size']);
      await page.getByRole('radio', { name: 'Diamond' }).tap();
      await shownWith(page, 'Oval, 2 ct, Diamond centre');
    },
  },
  'a form takes the choices, the price and a picture, but no text that cannot be engraved': {
    device: TALL,
    async run(page) {
      await openShop(page, FORM);
      const first = await seen(page);
      await page.evaluate('addEventListener("order", (event) => (window.told = event.detail))');
      await page.getByRole('textbox', { name: 'Engraving' }).tap();
      const blank = await seen(page);
      await page.keyboard.type('<b>Zoë 🙂');
      await shownWith(page, 'engraved “<b>Zoë”');
      assert.ok(blank.sum !== first.sum && (await seen(page)).sum < blank.sum, 'the camera turns to the text, which is dark');
      await page.getByText('This cannot be engraved: 🙂').waitFor();
      assert.equal(await page.evaluate('document.forms[0].checkValidity()'), false);
      await page.keyboard.press('Backspace');
      await page.getByText('This cannot be engraved').waitFor({ state: 'hidden' });
      await seen(page);
      const order = await orderOf(page);
      assert.deepEqual(JSON.parse(await page.evaluate('JSON.stringify(told)')), order);
      assert.deepEqual([order.sku.endsWith('-ENGRAVED'), order.options.at(-1)], [true, { name: 'Engraving', value: '<b>Zoë' }]);
      const sizes = await page.evaluate('Promise.all([told.snapshot(), new FormData(document.forms[0]).get("ring-snapshot")].map(async (file) => (await createImageBitmap(await file)).width))');
      assert.deepEqual(sizes, [240, 240]);
      await page.getByRole('button', { name: 'Add to cart' }).tap();
      await page.waitForURL('**/cart');
      const body = await page.locator('body').innerText();
      assert.deepEqual(JSON.parse(/name="ring" +(.*?) +------/.exec(body)?.[1] ?? body), order);
      assert.match(body, /name="ring-snapshot"; filename="snapshot.png".*?PNG/);
    },
  },
  'a form far down the page waits for its order, and for its letters': {
    async run(page) {
      /** @type {Promise<import('playwright-core').Route>} */
      const held = new Promise((resolve) => page.route('**/letters.bin*', resolve));
      await openShop(page, `<div style="height: 3000px"></div>${FORM.replace('controls', 'engraving="Hi"')}`);
      const route = await held;
      assert.equal(await page.evaluate('document.forms[0].checkValidity()'), false);
      await route.continue();
      await page.waitForFunction('document.forms[0].checkValidity()');
      assert.match(await page.evaluate('new FormData(document.forms[0]).get("ring")'), /-ENGRAVED/);
    },
  },
  'a choice that fails leaves the one before it to finish': {
    mayComplain: true,
    async run(page) {
      await page.goto(`${origin}/site/builder/index.html`);
      await until(page);
      /** @type {Promise<import('playwright-core').Route>} */
      const held = new Promise((resolve) => page.route('**/light*', resolve));
      await page.evaluate('document.querySelector("gem-viewer").gem = "centre=emerald"');
      const route = await held;
      await page.route('**/stage-*', (own) => own.fulfill({ status: 404 }));
      await page.getByRole('radio', { name: 'Oval' }).click();
      await page.getByText('That choice could not be loaded.').waitFor();
      await route.continue();
      const shown = await seen(page);
      await page.unrouteAll();
      await page.reload();
      assert.deepEqual(await seen(page), shown);
    },
  },
  'what is not offered has no price, and a wrong name is in no order': {
    mayComplain: true,
    async run(page) {
      await page.goto(`${origin}/site/builder/index.html`);
      await until(page);
      const plain = await orderOf(page);
      await page.goto(`${origin}/site/builder/index.html?piece-gem=rubby&piece-cut=heart&piece-size=US99`);
      await until(page);
      assert.deepEqual(await orderOf(page), plain);
      await page.goto(`${origin}/site/builder/index.html?piece-gem=sides%3Demerald`);
      await until(page);
      const { sku, price } = await orderOf(page);
      assert.deepEqual([sku, price?.total, await page.locator('.price').innerText()], [`${plain.sku}-SIDESEMERALD`, null, 'Price to be confirmed']);
      await page.goto(`${origin}/site/builder/index.html?piece-gem=center%3Demerald`);
      await until(page);
      assert.deepEqual((await orderOf(page)).options.filter(({ name }) => name.endsWith('gem')), [{ name: 'Centre gem', value: 'Emerald' }]);
    },
  },
  'a build that does not come is taken back with its price, and a price can be tried again': {
    mayComplain: true,
    async run(page) {
      await page.route('**/prices.bin*', (route) => route.fulfill({ status: 404 }));
      await page.goto(`${origin}/site/builder/index.html`);
      await page.getByText('The price could not be loaded.').waitFor();
      await until(page);
      await page.unrouteAll();
      await page.getByRole('button', { name: 'Try again' }).click();
      await page.getByText('Includes Sales tax').waitFor();
      const before = await orderOf(page);
      await page.route('**/stage-*', (route) => route.fulfill({ status: 404 }));
      await page.getByRole('radio', { name: '2 ct' }).click();
      await page.getByText('That choice could not be loaded.').waitFor();
      await page.getByRole('radio', { name: '1.5 ct', checked: true }).waitFor();
      assert.deepEqual(await orderOf(page), before);
    },
  },
});
