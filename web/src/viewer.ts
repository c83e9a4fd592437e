// A viewer is a canvas in which the Rust program shows a board. All the viewers in a page share one
// WebAssembly instance and one GPU device.

import { listenToKeys, listenToPointer, type Modifiers, type PageEvent } from "./input.js";
import { loadProgram, type Program } from "./program.js";

/** How to start a viewer. It matches `Options` in `src/app/page/mod.rs`. */
export interface Options {
  embeddedFile?: string;
  fragment: string;
  engine: string;
}

/** What the program gets for each frame. It matches `FrameInput` in `src/app/page/input.rs`. */
interface FrameInput {
  seconds: number;
  points: [number, number];
  pixelsPerPoint: number;
  isInView: boolean;
  events: PageEvent[];
}

/** What the program returns after each frame. It matches `Output` in `src/app/page/mod.rs`. */
export interface Output {
  title: string;
  label: string;
  cursor: string;
  copied: string | null;
  link: string | null;
  message: string | null;
  hasUnsavedEdits: boolean;
  wantsText: boolean;
  wantsClipboard: boolean;
  hasOpened: boolean;
}

/** CSS's names for egui's cursors, where they differ by more than their case. */
const CURSORS: Record<string, string> = { PointingHand: "pointer", ResizeHorizontal: "ew-resize" };

export const viewers = new Map<number, Viewer>();
let viewersMade = 0;
let program: Promise<Program> | undefined;
const gpuCanvas = document.createElement("canvas");

/** The canvas that the program draws on. An embedded viewer copies each frame from it. */
export function sharedCanvas(): HTMLCanvasElement {
  return gpuCanvas;
}

function showProgress(text: string): void {
  viewers.forEach((viewer) => (viewer.progress.textContent = text));
}

export class Viewer {
  readonly canvas: HTMLCanvasElement;
  /** It stands over the canvas until the first frame. */
  readonly progress = Object.assign(document.createElement("p"), { textContent: "Loading gpulife…" });
  private readonly id = viewersMade++;
  private events: PageEvent[] = [];
  private isOnScreen = true;
  private isFrameDue = true;
  private wake?: () => void;
  private timer?: { id: number; due: number };

  /** `onFrame` is called after each frame. */
  constructor(
    private readonly parent: ParentNode,
    private readonly options: Options,
    private readonly onFrame: (output: Output) => void,
  ) {
    const isEmbedded = options.embeddedFile !== undefined;
    this.canvas = isEmbedded ? document.createElement("canvas") : gpuCanvas;
    const touchAction = isEmbedded ? "pan-y" : "none";
    Object.assign(this.canvas.style, { display: "block", width: "100%", height: "100%", touchAction });
    this.canvas.role = "application";
    parent.replaceChildren(this.progress, this.canvas);
    listenToPointer(this.canvas, isEmbedded, this.send);
    new ResizeObserver(this.wantFrame).observe(this.canvas);
    new IntersectionObserver((entries) => {
      this.isOnScreen = entries.at(-1)?.isIntersecting ?? true;
      this.wantFrame();
    }).observe(this.canvas);
    document.addEventListener("visibilitychange", this.wantFrame);
    viewers.set(this.id, this);
  }

  /** Resolves when the viewer has been closed, or has failed. */
  async run(): Promise<void> {
    const reducesMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    try {
      const loaded = await (program ??= loadProgram(showProgress));
      const isEmbedded = this.canvas !== gpuCanvas;
      const isUsed = (name: string, { alt, shift, command }: Modifiers): boolean =>
        viewers.has(this.id) && loaded.usesKey(isEmbedded, name, alt, shift, command);
      listenToKeys(isEmbedded ? this.canvas : window, !isEmbedded, isUsed, this.send);
      await loaded.show(this.id, JSON.stringify({ ...this.options, reducesMotion }));
    } catch (error) {
      this.fail(error instanceof Error ? error.message : String(error));
    }
  }

  close(): void {
    viewers.delete(this.id);
    document.removeEventListener("visibilitychange", this.wantFrame);
    this.wantFrame();
  }

  fail(message: string): void {
    if (!viewers.has(this.id)) return;
    this.close();
    this.parent.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
  }

  readonly send = (event: PageEvent): void => {
    this.events.push(event);
    this.wantFrame();
  };

  requestFrame(milliseconds: number): void {
    const due = performance.now() + milliseconds;
    if (milliseconds === 0) this.wantFrame();
    else if (due < (this.timer?.due ?? Infinity)) {
      clearTimeout(this.timer?.id);
      const ring = (): void => {
        this.timer = undefined;
        this.wantFrame();
      };
      this.timer = { id: setTimeout(ring, milliseconds), due };
    }
  }

  async nextFrame(): Promise<FrameInput | undefined> {
    if (!this.isFrameDue) await new Promise<void>((resolve) => (this.wake = resolve));
    // A hidden tab gets no animation frames, so fall back on a timer. The program needs one more
    // frame to learn that it is hidden and pause the board.
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, 250);
      requestAnimationFrame(() => {
        clearTimeout(timer);
        resolve(undefined);
      });
    });
    this.isFrameDue = false;
    if (!viewers.has(this.id)) return undefined;
    return {
      seconds: performance.now() / 1000,
      points: [this.canvas.clientWidth, this.canvas.clientHeight],
      pixelsPerPoint: devicePixelRatio,
      isInView: this.isOnScreen && !document.hidden,
      events: this.events.splice(0),
    };
  }

  showFrame(output: Output): void {
    if (this.canvas !== gpuCanvas) {
      [this.canvas.width, this.canvas.height] = [gpuCanvas.width, gpuCanvas.height];
      this.canvas.getContext("2d")?.drawImage(gpuCanvas, 0, 0);
    }
    this.progress.remove();
    this.canvas.ariaLabel = output.label;
    this.canvas.style.cursor = CURSORS[output.cursor] ?? output.cursor.toLowerCase();
    this.onFrame(output);
  }

  private readonly wantFrame = (): void => {
    this.isFrameDue = true;
    this.wake?.();
  };
}
