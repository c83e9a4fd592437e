// Tests of what the page keeps: unsaved work, recent files and links.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import { deflateSync } from "node:zlib";

import { ADAPTERS, SHARE_BUTTON, click, drop, frames, launch, openEmpty } from "./browser.js";
import { waitForMessage, waitForTextField, waitForTitle } from "./browser.js";

const DATA = new URL("../../tests/data/", import.meta.url);
/** The button "Recover it" in each row of the offers. */
const recoverButton = (row) => [215, 91 + 29 * row];

function soupLink(side) {
  const rle = `x = 0, y = 0, rule = B3/S23:T${side},${side}\n!`;
  const link = { rle, soup: [0.5, 7], centre: [0, 0], zoom: 8, generations_per_step: 1 };
  return `#2.${deflateSync(JSON.stringify(link)).toString("base64url")}`;
}

/** The generation and the population in the title. */
const counts = async (page) => (await page.title()).replace(/.* - generation/, "generation");

async function waitForCounts(page, expected) {
  await waitForTitle(page, new RegExp(`${expected}$`));
}

/** Draws a line, and returns the counts afterwards. */
async function stroke(page, y) {
  await page.keyboard.press("F2");
  const before = await counts(page);
  await page.mouse.move(100, y);
  await page.mouse.down();
  await page.mouse.move(700, y);
  await page.mouse.up();
  await waitForTitle(page, new RegExp(`\\* - (?!${before}$)`));
  // The answer to a later command shows that the stroke has ended.
  await page.keyboard.press("Shift+J");
  await waitForMessage(page, "no later edit");
  await page.keyboard.press("Escape");
  return counts(page);
}

/** Reloads the page without any link, and waits for its opening soup. */
async function reload(page) {
  await page.evaluate(() => history.replaceState(null, "", location.pathname + location.search));
  await page.reload();
  await waitForTitle(page, /A huge soup - generation 0/);
}

async function recover(page, row, expected) {
  // Escape closes any notice that hides the offers, which take a moment to appear.
  const before = await page.title();
  for (let attempt = 0; attempt < 20 && (await page.title()) === before; attempt++) {
    await page.keyboard.press("Escape");
    await click(page, ...recoverButton(row));
    await page.waitForFunction((old) => document.title !== old, before, { timeout: 2000 }).catch(() => {});
  }
  await waitForCounts(page, `\\* - ${expected}`);
}

async function share(page) {
  await click(page, ...SHARE_BUTTON);
  await page.waitForFunction(() => location.hash.startsWith("#2."));
  return new URL(page.url()).hash;
}

for (const adapter of ["webgpu", "webgl"]) {
  test(`a stroke on a billion-cell soup survives a reload, with ${adapter}`, async (context) => {
    const site = await launch(ADAPTERS[adapter]);
    context.after(() => site.close());
    const page = await site.open(soupLink(32768));
    await waitForTitle(page, /link - generation 0 - population 53\d{7}$/);
    const drawn = await stroke(page, 300);
    await reload(page);
    await recover(page, 0, drawn);
  });
}

describe("with WebGL", () => {
  let site;
  before(async () => (site = await launch(ADAPTERS.webgl)));
  after(() => site.close());

  test("a part of one's own survives a reload, and is stamped", async () => {
    const page = await openEmpty(site);
    await drop(page, "glider.rle", "bo$2bo$3o!");
    await waitForCounts(page, "population 5");
    await page.keyboard.press("Control+a");
    await page.keyboard.press("k");
    await waitForTextField(page);
    await frames(page);
    await page.keyboard.type("mine");
    await page.keyboard.press("Enter");
    await waitForMessage(page, "Kept mine");

    await reload(page);
    await drop(page, "empty.rle", "x = 0, y = 0, rule = B3/S23:T40,20\n!");
    await waitForCounts(page, "population 0");
    await page.keyboard.press("l");
    const [mineTab, firstRow, board] = [[80, 54], [100, 115], [520, 220]];
    await click(page, ...mineTab);
    await click(page, ...firstRow);
    // The answer to a later command shows that the part is floating.
    await page.keyboard.press("Shift+J");
    await waitForMessage(page, "no later edit");
    await click(page, ...board);
    await waitForCounts(page, "population 5");
    await page.close();
  });

  test("strokes on the opening soup survive one reload after another, and can be undone", async () => {
    const page = await site.open();
    await waitForTitle(page, /A huge soup - generation 0/);
    await page.keyboard.press("n");
    await waitForTitle(page, /generation 1 /);
    const first = await stroke(page, 250);
    await reload(page);
    await recover(page, 0, first);
    const second = await stroke(page, 280);
    await reload(page);
    await recover(page, 0, second);
    await page.keyboard.press("Control+z");
    await waitForCounts(page, first);
    await page.close();
  });

  const removeWebLocks = (page) => page.context().addInitScript(() => delete Navigator.prototype.locks);
  for (const [scheme, prepare] of [["https"], ["plain http", removeWebLocks]]) {
    test(`on ${scheme}, each copy is offered, the newest first, but not one that another tab is using`, async () => {
      const page = await site.open("", { prepare });
      const drawings = [];
      for (let count = 0; count < 3; count++) {
        await reload(page);
        drawings.push(await stroke(page, 280));
      }
      const opened = page.context().waitForEvent("page");
      await page.evaluate(() => open(location.href, "_blank", "noopener"));
      const other = await opened;
      await waitForTitle(other, /A huge soup - generation 0/);
      await recover(other, 0, drawings[1]);
      await other.close();
      await reload(page);
      await recover(page, 2, drawings[0]);
      await page.close();
    });
  }

  test("full storage is reported, and the work is kept once there is room", async () => {
    let setQuota;
    const prepare = async (page) => {
      const session = await page.context().newCDPSession(page);
      const origin = new URL(site.base).origin;
      setQuota = (quotaSize) => session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
      await setQuota(1);
    };
    const page = await openEmpty(site, { prepare });
    await click(page, 400, 300);
    await waitForMessage(page, "not being kept for recovery");
    await setQuota(undefined);
    await waitForMessage(page, "kept for recovery again");
    await reload(page);
    await recover(page, 0, "generation 0 - population 1");
    await page.close();
  });

  test("a copy and links from the last release open", async () => {
    const page = await site.open("page.css");
    for (const name of ["start.gpulife", "present.gpulife"]) {
      const text = await readFile(new URL(`old-recovery-copy/${name}`, DATA), "latin1");
      await page.evaluate(([name, text]) => (sessionStorage[`/.settings/recovery/old/${name}`] = text), [name, text]);
    }
    await page.goto(site.base);
    await waitForTitle(page, /A huge soup - generation 0/);
    await recover(page, 0, "generation 3 - population 9");
    await page.close();
    for (const { fragment, population } of JSON.parse(await readFile(new URL("links-version-1.json", DATA)))) {
      const linked = await site.open(`#${fragment}`);
      await waitForCounts(linked, `generation 0 - population ${population}`);
      await linked.close();
    }
  });

  test("a link to a soup that has run and been drawn on opens there, paused", async () => {
    const page = await site.open();
    await waitForTitle(page, /A huge soup - generation 0/);
    for (const key of ["d", "d", "n"]) await page.keyboard.press(key);
    await waitForTitle(page, /generation 4 /);
    const drawn = await stroke(page, 250);
    const link = await share(page);
    await page.close();
    assert.ok(link.length < 1500);

    const other = await site.open(link, { reducedMotion: "no-preference" });
    await waitForCounts(other, drawn);
    await other.keyboard.press("Control+z");
    await other.keyboard.press("Control+y");
    await frames(other);
    await waitForCounts(other, drawn);
    await other.close();
  });

  test("Open recent gives the version that was saved, even after a reload", async () => {
    const page = await openEmpty(site);
    await click(page, 400, 300);
    await waitForTitle(page, /population 1$/);
    const download = page.waitForEvent("download");
    await page.keyboard.press("Control+s");
    await download;
    await waitForMessage(page, "Saved");
    for (const leave of [() => drop(page, "other.rle", "3o!").then(() => waitForTitle(page, /other/)), () => reload(page)]) {
      await leave();
      await click(page, 20, 16);
      await click(page, 60, 109);
      await click(page, 255, (await page.title()).includes("other") ? 133 : 111);
      await waitForTitle(page, /empty.rle - generation 0 - population 1$/);
    }
    await page.close();
  });
});
