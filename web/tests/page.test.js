import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";

import { ADAPTERS, SHARE_BUTTON, click, drop, frames, launch, openEmpty, soupHash, waitForMessage, waitForTextField, waitForTitle } from "./browser.js";

const RULES = ["Life", "B3/S2-i34q", "B2/S34H", "/2/3", "WireWorld", "LifeHistory", "Bosco", "R12,C0,M1,S150..300,B200..260,NM", "JvN29"];

const viewer = (script) => `<gpulife-view>
    #N <script>document.title = "broken"<\\/script>
    #C [[ ${script} ]]
    bo$2bo$3o!
  </gpulife-view>`.replaceAll("<script>", "&lt;script>");
const POST = `<!doctype html><title>post</title><script type="module" src="embed.js"></script>
  ${viewer("AUTOSTART GPS 60 STOP 20")}<div style="height: 3000px"></div>${viewer("THEME Inverse")}`;

function nativeHash(rule, side, generations) {
  const soup = ["--soup", "0.5", "--seed", "7", "--size", side, "--rule", rule, "-g", generations];
  const program = new URL("../../target/debug/gpulife", import.meta.url).pathname;
  return JSON.parse(execFileSync(program, ["run", "--json", "--backend", "cpu", ...soup.map(String)])).hash;
}

describe("with WebGPU", () => {
  let site;
  before(async () => (site = await launch(ADAPTERS.webgpu, { "post.html": POST })));
  after(() => site.close());

  test("every engine gives the native hash, for each family of rule", async () => {
    const page = await openEmpty(site);
    for (const rule of RULES) {
      const engines = /^(Bosco|R12)/.test(rule) ? ["gpu", "cpu"] : ["gpu", "cpu", "hashlife"];
      for (const engine of engines) {
        assert.equal(await soupHash(page, engine, rule, 256, 7, 9), nativeHash(rule, 256, 9), `${rule} on ${engine}`);
      }
    }
    await page.close();
  });

  test("a long run compares kernel shapes, saves the faster, and keeps its cells", async () => {
    const page = await openEmpty(site);
    const saved = () =>
      page.evaluate(async () => {
        const bytes = (await import("./host.js")).readFile("/.settings/cache/tuning.json");
        return new TextDecoder().decode(bytes);
      });
    const expected = nativeHash("Life", 480, 2000);
    for (let runs = 0; !(await saved()).includes("B3/S23 on 4 tiles"); runs++) {
      assert.ok(runs < 1000, "no shape was ever saved");
      assert.equal(await soupHash(page, "gpu", "Life", 480, 7, 2000), expected);
    }
    assert.equal(await soupHash(page, "gpu", "Life", 480, 7, 2000), expected);
    await page.close();
  });

  test("every shader variant passes the browser's compiler", async () => {
    const page = await site.open("page.css");
    const device = await page.evaluateHandle(async () => (await navigator.gpu.requestAdapter()).requestDevice());
    const compile = async (device, code) => {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      return messages.filter(({ type }) => type === "error").map(({ lineNum, message }) => `${lineNum}: ${message}`);
    };
    const folder = new URL("../../target/shaders/", import.meta.url);
    const names = await readdir(folder);
    assert.ok(names.length > 100);
    assert.equal((await device.evaluate(compile, "fn broken(")).length, 1);
    for (const name of names) {
      assert.deepEqual(await device.evaluate(compile, await readFile(new URL(name, folder), "utf8")), [], name);
    }
    await page.close();
  });

  test("the mouse draws, a setting is stored, and the work leaves as a download", async () => {
    const page = await openEmpty(site);
    await page.mouse.move(408, 256);
    await page.mouse.down();
    await page.mouse.move(440, 256);
    await page.mouse.up();
    await waitForTitle(page, /\* - generation 0 - population 3$/);
    await page.keyboard.press("t");
    await page.waitForFunction(() => localStorage["/.settings/settings.json"].includes('"light"'));

    await page.keyboard.press("Control+Shift+s");
    await waitForTextField(page);
    await frames(page);
    const download = page.waitForEvent("download");
    await page.keyboard.press("Enter");
    assert.match(await readFile(await (await download).path(), "utf8"), /^3o!$/m);
    assert.deepEqual(page.requests.filter((url) => !url.startsWith(site.base)), []);
    await page.close();
  });

  test("a finger draws", async () => {
    const page = await openEmpty(site, { hasTouch: true, deviceScaleFactor: 2, viewport: { width: 390, height: 600 } });
    await page.touchscreen.tap(200, 320);
    await waitForTitle(page, /population 1$/);
    assert.equal(await page.evaluate(() => document.querySelector("canvas").width), 780);
    await page.close();
  });

  test("a link brings back a drawing, and a soup by its seed", async () => {
    for (const pattern of [undefined, "#N <b>bold</b>\nbo$2bo$3o!"]) {
      const page = await site.open();
      await waitForTitle(page, /A huge soup/);
      if (pattern) await drop(page, "glider.rle", pattern).then(() => waitForTitle(page, /population 5$/));
      await click(page, ...SHARE_BUTTON);
      await waitForMessage(page, "The link is copied");
      const [link, population] = [new URL(page.url()).hash, (await page.title()).split(" ").at(-1)];
      await page.close();
      assert.ok(link.length < 600);
      const other = await site.open(link);
      await waitForTitle(other, new RegExp(`(soup|glider.rle) - generation 0 - population ${population}$`));
      await other.close();
    }
  });

  test("a bad link and a bad file each say what is wrong", async () => {
    const page = await site.open("#1.<img>");
    await waitForMessage(page, "the link is damaged");
    await drop(page, "bad.rle", "x = 3, y = 1\n2o?o!");
    await waitForMessage(page, "bad.rle: line 2, column 3");
    await waitForTitle(page, /A huge soup/);
    await page.close();
  });

  test("embedded viewers obey their scripts, start in view, share a download and let the page scroll", async () => {
    const page = await site.open("post.html", { reducedMotion: "no-preference" });
    await page.getByRole("application", { name: "generation 20, population 5" }).waitFor();
    assert.equal(await page.locator("canvas").count(), 1);
    await page.mouse.move(200, 150);
    await page.mouse.wheel(0, 5000);
    const second = page.getByRole("application", { name: "generation 0, population 5" });
    await second.waitFor();
    const corner = (canvas) => canvas.getContext("2d").getImageData(5, 5, 1, 1).data[0];
    assert.ok((await second.evaluate(corner)) > 150);
    assert.equal(page.requests.filter((url) => url.endsWith(".wasm")).length, 1);
    assert.equal(await page.title(), "post");
    await page.close();
  });
});

test("without WebGPU it says so, draws with WebGL and runs on the CPU", async (context) => {
  const site = await launch(ADAPTERS.webgl);
  context.after(() => site.close());
  const page = await site.open("", { reducedMotion: "no-preference" });
  await waitForMessage(page, "no WebGPU");
  await waitForTitle(page, /generation [1-9]/);
  assert.equal(await soupHash(page, "auto", "Life", 300, 7, 50), nativeHash("Life", 300, 50));
});

test("with neither it gives a plain message", async (context) => {
  const site = await launch(ADAPTERS.none);
  context.after(() => site.close());
  assert.match(await (await site.open()).getByRole("alert").textContent(), /needs WebGPU or WebGL 2/);
});
