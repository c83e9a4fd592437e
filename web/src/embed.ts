// `<gpulife-view>`: a small viewer of the pattern that is the element's text.

import { addFile, removeFile } from "./files.js";
import { Viewer, type Output } from "./viewer.js";

const STYLE = ":host { display: block; height: 320px; max-width: 640px; background: #000; color: #ddd; }";

let filesMade = 0;

function onFrame({ link }: Output): void {
  if (link !== null) open(new URL(`./#${link}`, import.meta.url), "_blank", "noopener");
}

class GpulifeView extends HTMLElement {
  private readonly root = this.attachShadow({ mode: "open" });
  private readonly observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.start();
  });
  private viewer?: Viewer;

  connectedCallback(): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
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
    this.viewer = new Viewer(this.root, { embeddedFile, fragment: "", engine: "auto" }, onFrame);
    await this.viewer.run();
    removeFile(embeddedFile);
  }
}

customElements.define("gpulife-view", GpulifeView);
