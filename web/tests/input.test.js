// How the page shares the keyboard, the pointer, the clipboard and the address with the browser.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";

import { ADAPTERS, SHARE_BUTTON, click, drop, frames, launch, openEmpty, waitForMessage, waitForTitle } from "./browser.js";

const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";
const manual = await readFile(new URL("../../docs/web.md", import.meta.url), "utf8");
const MANUALS_VIEWER = manual.match(/<gpulife-view style[^]*?<\/gpulife-view>/)[0];
const POST = `<!doctype html><title>post</title><script type="module" src="embed.js"></script>
  <button>Before</button>${MANUALS_VIEWER}<button>After</button><gpulife-view>x = 3, y = 1\n2o?o!</gpulife-view>`;

let site;
before(async () => (site = await launch(ADAPTERS.webgl, { "post.html": POST })));
after(() => site.close());

const message = (page) => page.locator("#message").textContent();

/** Returns a function that puts fingers at these points, moves them there, or with no points lifts them. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  let count = 0;
  return async (...points) => {
    const type = points.length === 0 ? "touchEnd" : points.length > count ? "touchStart" : "touchMove";
    count = points.length;
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await frames(page);
  };
}

/** Steps once, and returns the population. The page has then handled all earlier input. */
async function populationAfterStep(page) {
  await page.keyboard.press("n");
  await waitForTitle(page, /generation 1 /);
  return Number((await page.title()).split(" ").at(-1));
}

test("the browser keeps its own keys", async () => {
  const page = await openEmpty(site);
  const isTaken = (init) => !dispatchEvent(new KeyboardEvent("keydown", { ...init, cancelable: true }));
  const ctrl = (key, shiftKey) => ({ key, ctrlKey: true, shiftKey });
  await page.mouse.click(408, 256);
  await waitForTitle(page, /population 1$/);
  const browsers = [..."rqltw+5"].map((key) => ctrl(key));
  browsers.push(ctrl("R", true), ctrl("I", true), ctrl("Delete", true), { key: "d", altKey: true });
  for (const key of [...browsers, { key: "F5" }, { key: "F6" }, { key: "F12" }]) {
    assert.equal(await page.evaluate(isTaken, key), false, JSON.stringify(key));
  }
  await page.mouse.click(450, 256);
  await waitForTitle(page, /population 2$/);
  assert.equal(await page.evaluate(isTaken, ctrl("z")), true);
  await waitForTitle(page, /population 1$/);
  await page.close();
});

test("a second mouse button does not leave the pencil down", async () => {
  const page = await openEmpty(site);
  await page.mouse.move(408, 256);
  await page.mouse.down();
  await page.mouse.down({ button: "right" });
  await page.mouse.up();
  await page.mouse.up({ button: "right" });
  await page.mouse.move(600, 256, { steps: 3 });
  assert.equal(await populationAfterStep(page), 0);
  await page.close();
});

test("a pinch with the pencil zooms and draws nothing, and one finger draws a line", async () => {
  const page = await openEmpty(site, { hasTouch: true });
  const touch = await fingersOn(page);
  await touch([300, 256]);
  await touch([380, 256]);
  await touch([380, 256], [420, 256]);
  await touch([360, 256], [440, 256]);
  await touch();
  assert.match(await page.title(), /empty.rle - generation 0 - population 0$/);
  // Before the pinch, this line would have crossed nine cells or more.
  await touch([330, 256]);
  await touch([470, 256]);
  await touch();
  await waitForTitle(page, /population [56]$/);
  await page.close();
});

test("a finger scrolls a list", async () => {
  const page = await openEmpty(site, { hasTouch: true });
  const touch = await fingersOn(page);
  await page.keyboard.press("l");
  await frames(page);
  // The strip shows the rows' thumbnails, which a highlight does not change.
  const strip = () => page.screenshot({ clip: { x: 14, y: 120, width: 24, height: 200 } });
  const first = await strip();
  const swipe = async (from, to) => {
    for (const y of [from, (from + to) / 2, to, to]) await touch([120, y]);
    await touch();
  };
  await swipe(350, 420);
  assert.deepEqual(await strip(), first);
  await swipe(420, 350);
  assert.notDeepEqual(await strip(), first);
  await page.close();
});

test("a refused clipboard is reported, and Share does not claim that it copied", async () => {
  const refuse = () => {
    Clipboard.prototype.writeText = Clipboard.prototype.readText = () => Promise.reject(new DOMException("denied"));
    document.execCommand = () => false;
  };
  const page = await openEmpty(site, { prepare: (page) => page.addInitScript(refuse) });
  await click(page, ...SHARE_BUTTON);
  await waitForMessage(page, "Copy the link from the address bar");
  assert.notEqual(new URL(page.url()).hash, "");
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+c");
  await waitForMessage(page, "nothing was copied");
  await page.keyboard.press("Control+Shift+o");
  await waitForMessage(page, "Press Ctrl+V instead");
  await page.close();
});

test("with no navigator.clipboard, Ctrl+C copies, and Open the clipboard takes the next Ctrl+V", async () => {
  const page = await openEmpty(site, { prepare: (page) => page.addInitScript(() => delete Navigator.prototype.clipboard) });
  await drop(page, "glider.rle", GLIDER);
  await waitForTitle(page, /population 5$/);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+c");
  await frames(page);
  await page.keyboard.press("Control+Shift+o");
  await waitForMessage(page, "Press Ctrl+V instead");
  await page.keyboard.press("Control+v");
  await waitForTitle(page, /clipboard\*? - generation 0 - population 5$/);
  await page.close();
});

test("a link opens with a sentence's punctuation, and leaves the address when another pattern opens", async () => {
  const page = await openEmpty(site);
  await drop(page, "glider.rle", GLIDER);
  await waitForTitle(page, /population 5$/);
  await click(page, ...SHARE_BUTTON);
  await waitForMessage(page, "The link is copied");
  const other = await site.open(`?backend=cpu${new URL(page.url()).hash}).`);
  await page.close();
  await waitForTitle(other, /population 5$/);
  await frames(other);
  assert.notEqual(new URL(other.url()).hash, "");
  await drop(other, "block.rle", "2o$2o!");
  await waitForTitle(other, /population 4$/);
  assert.equal(other.url(), `${site.base}?backend=cpu`);
  await other.close();
});

test("with reduced motion AUTOSTART waits, and messages name no folder or option", async () => {
  const page = await openEmpty(site);
  await drop(page, "glider.rle", `#C [[ AUTOSTART GPS 60 ]]\n${GLIDER}`);
  await waitForTitle(page, /population 5$/);
  await frames(page);
  assert.match(await page.title(), /generation 0 /);
  await drop(page, "other.rle", "x = 1, y = 1, rule = Unheard\no!");
  await waitForMessage(page, "Unheard.rule");
  assert.match(await message(page), /^other\.rle: .*pick or drop it together with the pattern$/);
  await page.close();
});

test("the page says that it is loading, and why it could not", async () => {
  let hold;
  const request = new Promise((resolve) => (hold = resolve));
  const page = await site.open("", { prepare: (page) => page.route("**/*.wasm", hold) });
  const route = await request;
  assert.ok(await page.getByText("Loading gpulife").isVisible());
  await route.fulfill({ status: 503 });
  assert.match(await page.getByRole("alert").textContent(), /could not be loaded.*reload.*503/);
  await page.close();
});

test("Tab goes through an embedded viewer, which has a name and takes keys", async () => {
  const page = await site.open("post.html");
  const viewer = (generation) => page.getByRole("application", { name: `Glider, generation ${generation},` });
  const hasFocus = (element) => element.matches(":focus");
  await viewer(0).waitFor();
  await page.getByText("Before").focus();
  await page.keyboard.press("Tab");
  assert.ok(await viewer(0).evaluate(hasFocus));
  await page.keyboard.press("n");
  await viewer(1).waitFor();
  await page.keyboard.press("Tab");
  assert.ok(await page.getByText("After").evaluate(hasFocus));
  assert.match(await page.getByRole("alert").textContent(), /^pattern: line 2, column 3/);
  await page.close();
});
