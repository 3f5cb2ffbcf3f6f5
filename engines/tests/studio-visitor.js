// Someone who uses the studio: by the mouse, by touch or by keys, and always at the place where a control is drawn.

import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

export const IN_SOFTWARE = ['--use-angle=swiftshader', '--use-vulkan=swiftshader', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu'];
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 300_000);

/** @typedef {Parameters<import('playwright-core').Page['getByRole']>[0]} Role */
/** @typedef {[x: number, y: number]} Point */

/**
 * Serves the studio that the command line names, and opens it.
 * @param {import('playwright-core').BrowserContextOptions} options
 * @param {{intercept?: Parameters<typeof serve>[1], memoryMb?: number}} limits `memoryMb` is the most that a program may take.
 */
export async function visit(options, { intercept, memoryMb = 4096 } = {}) {
  /** @type {string[]} */
  const asked = [];
  const origin = await serve({ studio: process.argv[2] }, (request, response) => (asked.push(String(request.url?.split('/').pop())), intercept?.(request, response) ?? false));
  const browser = await chromium.launch(launchOptions([...IN_SOFTWARE, `--js-flags=--wasm-max-mem-pages=${16 * memoryMb}`]));
  const { page, errors } = await watchedPage(browser, origin, options);
  page.setDefaultTimeout(PATIENCE_MS);
  process.once('uncaughtException', async (error) => {
    console.error(error, errors, await page.title(), await page.locator('[role=status], [role=log]').allTextContents());
    await page.screenshot({ path: 'failed.png' }).finally(() => process.exit(1));
  });
  await page.goto(`${origin}/studio/index.html`);
  return Object.assign(new Visitor(page, await page.context().newCDPSession(page), options.hasTouch ?? false), { browser, errors, asked });
}

class Visitor {
  /** @param {import('playwright-core').Page} page @param {import('playwright-core').CDPSession} screen @param {boolean} hasTouch */
  constructor(page, screen, hasTouch) {
    this.page = page;
    this.screen = screen;
    this.hasTouch = hasTouch;
  }

  /** Waits until the studio has stayed at rest for a moment. */
  async settle() {
    const stays = () => new Promise((resolve) => {
      const watcher = new MutationObserver(() => resolve(false));
      watcher.observe(document.body, { attributes: true });
      setTimeout(() => (watcher.disconnect(), resolve(document.body.dataset.state === 'still' && !/(Weighing|Working)…/.test(document.body.textContent ?? ''))), 350);
    });
    for (const start = Date.now(); !(await this.page.evaluate(stays)); ) {
      assert.ok(Date.now() - start < PATIENCE_MS, 'the studio never comes to rest');
      assert.notEqual(await this.page.getAttribute('body', 'data-state'), 'failed');
    }
  }

  /** Waits for a title, such as `*ring.glb`. @param {string} name */
  async sees(name) {
    await this.page.waitForFunction((title) => document.title === title, `${name} - gemcube`);
    await this.settle();
  }

  /** Waits for a message that a screen reader would speak. @param {string | RegExp} text */
  async hears(text) {
    await this.page.getByRole('log').getByText(text).waitFor({ state: 'attached' });
  }

  /** @param {Role} role @param {string} name */
  control(role, name) {
    return this.page.getByRole(role, { name, exact: true }).first();
  }

  /** The part of a control that can be seen. @param {import('playwright-core').Locator} control */
  place(control) {
    return control.evaluate((element) => /** @type {DOMRect} */ (element.getBoundingClientRect().toJSON()));
  }

  /** Scrolls the panel until a control is in view, and returns its middle. @param {Role} role @param {string} name @returns {Promise<Point>} */
  async find(role, name) {
    const control = this.control(role, name);
    for (let tries = 0; tries < 20; tries++) {
      const { x, y, width, height } = await this.place(control);
      if (height >= (this.hasTouch ? 30 : 12)) return [x + width / 2, y + height / 2];
      const rows = await control.evaluate((own) => {
        const all = [.../** @type {Element} */ (own.parentElement).children];
        const seen = all.filter((other) => other.clientHeight > 0 && other.matches('[role=radio], [role=combobox], input, [role=checkbox], [aria-pressed]'));
        const { right, bottom } = document.body.querySelector('canvas')?.getBoundingClientRect() ?? new DOMRect();
        const inPanel = seen.filter((other) => other.getBoundingClientRect().top < bottom - 50 && !/^(Hero|Top|Front|Side|Head|Bridal|Leaning|Lying|Turn)$/.test(other.ariaLabel ?? ''));
        const middle = inPanel[inPanel.length >> 1];
        return { at: [right - 150, middle.getBoundingClientRect().top + 8], isBelow: all.indexOf(own) > all.indexOf(middle) };
      });
      const [[left, top], by] = [rows.at, rows.isBelow ? 130 : -130];
      if (this.hasTouch) await this.swipe([[left, top]], [[left, top - by]]);
      else await this.page.mouse.move(left, top).then(() => this.page.mouse.wheel(0, by));
      await this.settle();
    }
    assert.fail(`${name} never comes into view`);
  }

  /** Clicks or taps a control. @param {Role} role @param {string} name */
  async press(role, name) {
    const [x, y] = await this.find(role, name);
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** Presses buttons in turn, and waits after each. @param {string[]} names */
  async choose(...names) {
    for (const name of names) await this.press('button', name).then(() => this.settle());
  }

  /** Types over a field's text. @param {Role} role @param {string} name @param {string} text */
  async fill(role, name, text) {
    await this.press(role, name).then(() => this.settle());
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.type(text).then(() => this.settle());
  }

  /** Moves fingers from some points to others, and rests them before they lift. @param {Point[]} from @param {Point[]} to */
  async swipe(from, to) {
    /** @type {(type: 'touchStart' | 'touchMove' | 'touchEnd', points: number[][]) => Promise<unknown>} */
    const touch = (type, points) => this.screen.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await touch('touchStart', from);
    for (const share of [0.15, 0.4, 0.7, 1]) await touch('touchMove', from.map((start, finger) => start.map((own, axis) => own + share * (to[finger][axis] - own))));
    await this.page.waitForTimeout(150);
    await touch('touchEnd', []);
  }

  /** Drops files or folders of the current folder. @param {string[]} names */
  async drop(...names) {
    const data = { items: [], files: names.map((name) => `${process.cwd()}/${name}`), dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) await this.screen.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });
  }

  /** Presses a button that opens the picker, and picks files. @param {string} button @param {string[]} names */
  async pick(button, ...names) {
    const opened = this.page.waitForEvent('filechooser');
    await this.press('button', button);
    const isLate = this.page.waitForFunction(() => document.activeElement?.id === 'choose').then(() => true, () => false);
    if (await Promise.race([opened.then(() => false), isLate])) await this.press('button', 'Choose files…');
    await (await opened).setFiles(names);
  }

  /** Presses the prompt's Save, and keeps the download in the current folder. @param {string} offered @param {string} [name] */
  async save(offered, name = offered) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.press('button', 'Save')]);
    assert.equal(file.suggestedFilename(), offered);
    await file.saveAs(name);
    await this.hears(`Saved ${offered}`).then(() => this.settle());
  }

  /** Saves the order as `name`. @param {string} name */
  async saveOrder(name) {
    await this.choose('Save order…');
    await this.save(await this.control('textbox', 'File name').inputValue(), name);
  }
}
