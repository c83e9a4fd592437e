// The script of `index.html`, which fills the page with the whole gpulife window.

import { readClipboard, writeClipboard } from "./clipboard.js";
import { openFiles } from "./files.js";
import { listenToPage, listenToTextField } from "./input.js";
import { Viewer, type Output } from "./viewer.js";

const textField = document.querySelector("input");
let hasUnsavedEdits = false;

async function copy(text: string, isLink: boolean): Promise<void> {
  viewer.send({ kind: "clipboardWritten", isLink, hasSucceeded: await writeClipboard(text) });
}

async function paste(): Promise<void> {
  viewer.send({ kind: "clipboardRead", text: await readClipboard() });
}

function onFrame(output: Output): void {
  ({ hasUnsavedEdits } = output);
  if (document.title !== output.title) document.title = output.title;
  const announcer = document.getElementById("message");
  if (announcer && announcer.textContent !== (output.message ?? "")) announcer.textContent = output.message;
  if (output.wantsText) textField?.focus();
  else textField?.blur();
  if (output.copied !== null) void copy(output.copied, false);
  if (output.wantsClipboard) void paste();
  if (output.hasOpened && location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (output.link !== null) {
    history.replaceState(null, "", `#${output.link}`);
    void copy(location.href, true);
  }
}

const engine = new URLSearchParams(location.search).get("backend") ?? "auto";
const place = document.querySelector("main") ?? document.body;
// A link that was copied from a sentence may end in its punctuation. No link of our own does.
const fragment = location.hash.slice(1).replace(/([.,;:!?)\]'*]|%[0-9A-F]{2})+$/, "");
const viewer = new Viewer(place, { fragment, engine }, onFrame);
listenToPage(viewer.send);
if (textField) listenToTextField(textField, viewer.send);
addEventListener("hashchange", () => {
  location.reload();
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits) event.preventDefault();
});
await openFiles();
await viewer.run();
