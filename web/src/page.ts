// The script of `index.html`, which fills the page with the whole gpulife window.

import { listenToPage, listenToTextField } from "./input.js";
import { Viewer, type Output } from "./viewer.js";

const textField = document.querySelector("input");
let hasUnsavedEdits = false;

function copy(text: string): void {
  // A browser may refuse, and a page that is not served securely has no clipboard.
  if (isSecureContext) navigator.clipboard.writeText(text).catch(console.warn);
}

function onFrame(output: Output): void {
  ({ hasUnsavedEdits } = output);
  if (document.title !== output.title) document.title = output.title;
  const announcer = document.getElementById("message");
  if (announcer && announcer.textContent !== (output.message ?? "")) announcer.textContent = output.message;
  if (output.wantsText) textField?.focus();
  else textField?.blur();
  if (output.copied !== null) copy(output.copied);
  if (output.link !== null) {
    history.replaceState(null, "", `#${output.link}`);
    copy(location.href);
  }
}

const engine = new URLSearchParams(location.search).get("backend") ?? "auto";
const place = document.querySelector("main") ?? document.body;
const viewer = new Viewer(place, { fragment: location.hash.slice(1), engine }, onFrame);
listenToPage(viewer.send);
if (textField) listenToTextField(textField, viewer.send);
addEventListener("hashchange", () => {
  location.reload();
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits) event.preventDefault();
});
await viewer.run();
