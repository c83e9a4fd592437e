// Serves the built site from a subfolder, to check that its links are relative, and opens it in
// Chromium.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

import { chromium } from "playwright-core";

const SITE = new URL("../../target/web/", import.meta.url);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
/** Only a hung page takes this long. */
const TIMEOUT = 120_000;

export const SHARE_BUTTON = [765, 16];

const SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
export const ADAPTERS = {
  webgpu: [
    ...SOFTWARE_GL,
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
  ],
  webgl: SOFTWARE_GL,
  none: ["--disable-gpu", "--disable-webgl", "--disable-webgl2"],
};

/**
 * Starts the server, and Chromium with the flags in `adapter`. `pages` maps the names of extra files to their
 * text.
 */
export async function launch(adapter, pages = {}) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://site").pathname.replace("/some/folder/", "") || "index.html";
    const body = pages[name] ?? (await readFile(new URL(name, SITE)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const base = `http://127.0.0.1:${server.address().port}/some/folder/`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: adapter });
  return {
    base,
    /**
     * Opens a page of the site, after any `prepare(page)`. `page.requests` lists every URL that the page has
     * requested.
     */
    async open(path = "", { prepare, ...options } = {}) {
      const page = await browser.newPage({ viewport: { width: 800, height: 500 }, reducedMotion: "reduce", ...options });
      page.setDefaultTimeout(TIMEOUT);
      page.requests = [];
      page.on("request", (request) => page.requests.push(request.url()));
      page.on("pageerror", console.error);
      page.on("dialog", (dialog) => dialog.accept());
      await prepare?.(page);
      await page.goto(base + path);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** Opens the page on an empty torus of 40 × 20 cells. */
export async function openEmpty(site, options) {
  const page = await site.open("", options);
  await waitForTitle(page, /A huge soup - generation 0/);
  await drop(page, "empty.rle", "x = 0, y = 0, rule = B3/S23:T40,20\n!");
  await waitForTitle(page, /empty.rle - generation 0 - population 0$/);
  await frames(page);
  return page;
}

/** Waits until the title matches `pattern`. Fails at once if the page shows a fatal error instead. */
export async function waitForTitle(page, pattern) {
  const outcome = await page.waitForFunction(
    (source) => new RegExp(source).test(document.title) || document.querySelector("[role=alert]")?.textContent,
    pattern.source,
  );
  if ((await outcome.jsonValue()) !== true) throw new Error(await outcome.jsonValue());
}

export async function waitForMessage(page, text) {
  await page.locator("#message", { hasText: text }).waitFor({ state: "attached" });
}

/** Waits until a dialog's text field has the focus. `page.ts` then focuses its hidden `<input>`. */
export async function waitForTextField(page) {
  await page.waitForFunction(() => document.activeElement === document.querySelector("input"));
}

export async function drop(page, name, text) {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, text],
  );
}

/** Clicks a control once the window has had time to lay it out. */
export async function click(page, x, y) {
  await page.mouse.move(x, y);
  await frames(page);
  await page.mouse.click(x, y);
  await frames(page);
}

/** Waits for several animation frames, so that egui can lay out new controls. */
export async function frames(page) {
  for (let frame = 0; frame < 8; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export function soupHash(page, ...soup) {
  return page.evaluate(async (soup) => (await import("./gpulife.js")).soupHash(...soup), soup);
}
