// `<gpulife-view>`: a small viewer of the pattern that is the element's text.

import { addFile, removeFile } from "./files.js";
import { Viewer, type Output } from "./viewer.js";

const STYLE = `
  :host { display: block; position: relative; height: 320px; max-width: 640px; background: #000; color: #ddd; }
  p { position: absolute; margin: 1em; }
  canvas:focus-visible { outline: 2px solid #46dc6e; outline-offset: -2px; }`;
const KEYS =
  "Space runs or pauses, N steps, Home resets, F fits, the square brackets zoom, " +
  "the arrows pan, and O opens the pattern in full.";

let filesMade = 0;

function onFrame({ link }: Output): void {
  if (link !== null) open(new URL(`./#${link}`, import.meta.url), "_blank", "noopener");
}

class GpulifeView extends HTMLElement {
  private readonly root = this.attachShadow({ mode: "open" });
  private readonly observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.start();
  });
  private readonly standIn = Object.assign(document.createElement("div"), { tabIndex: 0 });
  private viewer?: Viewer;

  connectedCallback(): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
    // Tab can reach a viewer that has not started. That scrolls it into view, and so starts it.
    this.root.replaceChildren(this.standIn);
    this.observer.observe(this);
  }

  disconnectedCallback(): void {
    this.observer.disconnect();
    this.viewer?.close();
  }

  private async start(): Promise<void> {
    this.observer.disconnect();
    const embeddedFile = `/${String(filesMade++)}/pattern`;
    // HTML is usually indented, but a pattern's lines must not be.
    addFile(embeddedFile, new TextEncoder().encode(this.textContent.trim().replace(/^[ \t]+/gm, "")));
    const hadFocus = this.root.activeElement === this.standIn;
    this.viewer = new Viewer(this.root, { embeddedFile, fragment: "", engine: "auto" }, onFrame);
    Object.assign(this.viewer.canvas, { tabIndex: 0, ariaRoleDescription: "pattern viewer", ariaDescription: KEYS });
    if (hadFocus) this.viewer.canvas.focus();
    await this.viewer.run();
    removeFile(embeddedFile);
  }
}

customElements.define("gpulife-view", GpulifeView);
