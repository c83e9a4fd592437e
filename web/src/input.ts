// Turns the browser's mouse, touch, keyboard and clipboard events into `PageEvent`s for the Rust
// program.

import { addFiles } from "./files.js";

type Point = [number, number];

/** One input event. It matches `PageEvent` in `src/app/page/input.rs`. */
export type PageEvent =
  | { kind: "modifiers"; alt: boolean; shift: boolean; command: boolean }
  | { kind: "move"; at: Point }
  | { kind: "button"; at: Point; button: number; pressed: boolean }
  | { kind: "wheel"; by: Point }
  | { kind: "pinch"; factor: number }
  | { kind: "key"; name: string; pressed: boolean; repeat: boolean }
  | { kind: "text" | "paste"; text: string }
  | { kind: "open"; path: string }
  | { kind: "leave" | "copy" | "cut" | "blur" };

type Send = (event: PageEvent) => void;

/** A drag with two fingers is sent as a drag with the middle button, which pans the view. */
const MIDDLE_BUTTON = 1;
/** A finger counts as a press only after it moves this far or lifts, because a second finger may still join it. */
const MIN_DRAG_POINTS = 6;
const POINTS_PER_LINE = 40;

function modifiers(event: MouseEvent | KeyboardEvent): PageEvent {
  const command = event.ctrlKey || event.metaKey;
  return { kind: "modifiers", alt: event.altKey, shift: event.shiftKey, command };
}

function pointOf(event: MouseEvent): Point {
  return [event.offsetX, event.offsetY];
}

function distance(one: Point, other: Point): number {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/** Turns touches into mouse events. One finger acts as the left button, and two fingers pan and zoom. */
class TouchGestures {
  private readonly points = new Map<number, Point>();
  /** Where the first finger came down, until it is clear that no second finger is joining it. */
  private pendingPress?: Point;
  private heldButton?: number;

  constructor(private readonly send: Send) {}

  down(id: number, at: Point): void {
    this.release();
    this.points.set(id, at);
    this.pendingPress = this.points.size === 1 ? at : undefined;
    if (this.points.size > 1) this.press(this.middle(), MIDDLE_BUTTON);
  }

  move(id: number, at: Point): void {
    const before = this.spread();
    this.points.set(id, at);
    if (this.pendingPress && distance(this.pendingPress, at) >= MIN_DRAG_POINTS) this.press(this.pendingPress, 0);
    if (this.heldButton !== undefined) this.send({ kind: "move", at: this.middle() });
    if (before > 0) this.send({ kind: "pinch", factor: this.spread() / before });
  }

  up(id: number, isCancelled: boolean): void {
    if (this.pendingPress && !isCancelled) this.press(this.pendingPress, 0);
    this.release();
    this.pendingPress = undefined;
    this.points.delete(id);
  }

  private press(at: Point, button: number): void {
    [this.pendingPress, this.heldButton] = [undefined, button];
    this.send({ kind: "move", at });
    this.send({ kind: "button", at, button, pressed: true });
  }

  private release(): void {
    if (this.heldButton === undefined) return;
    this.send({ kind: "button", at: this.middle(), button: this.heldButton, pressed: false });
    this.heldButton = undefined;
  }

  private middle(): Point {
    const all = [...this.points.values()];
    const mean = (axis: 0 | 1): number => all.reduce((sum, at) => sum + at[axis], 0) / all.length;
    return [mean(0), mean(1)];
  }

  private spread(): number {
    const [one, other] = this.points.values();
    return one && other ? distance(one, other) : 0;
  }
}

/** Listens to the mouse and to touches. With `sharesPage`, the wheel scrolls the page, and only a pinch zooms. */
export function listenToPointer(canvas: HTMLCanvasElement, sharesPage: boolean, send: Send): void {
  const fingers = new TouchGestures(send);
  const button = (event: PointerEvent, pressed: boolean): void => {
    send(modifiers(event));
    send({ kind: "button", at: pointOf(event), button: event.button, pressed });
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") fingers.down(event.pointerId, pointOf(event));
    else button(event, true);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") fingers.move(event.pointerId, pointOf(event));
    else send({ kind: "move", at: pointOf(event) });
  });
  for (const kind of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(kind, (event) => {
      if (event.pointerType === "touch") fingers.up(event.pointerId, kind === "pointercancel");
      else button(event, false);
    });
  }
  canvas.addEventListener("pointerleave", () => {
    send({ kind: "leave" });
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
  const wheel = (event: WheelEvent): void => {
    if (sharesPage && !event.ctrlKey) return;
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? -1 : -POINTS_PER_LINE;
    send({ kind: "wheel", by: [event.deltaX * scale, event.deltaY * scale] });
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

/** Listens to the whole page's keys, clipboard events and dropped files. */
export function listenToPage(send: Send): void {
  for (const kind of ["keydown", "keyup"] as const) {
    addEventListener(kind, (event) => {
      const [pressed, command] = [kind === "keydown", event.ctrlKey || event.metaKey];
      send(modifiers(event));
      // Leave Ctrl+C, X and V to the browser, which turns them into clipboard events. Leave it F11
      // and F12 too.
      if ((command && /^[cxv]$/i.test(event.key)) || /^F1[12]$/.test(event.key)) return;
      // These keys compose text, which arrives through `listenToTextField` instead.
      if (event.isComposing || ["Unidentified", "Process", "Dead"].includes(event.key)) return;
      event.preventDefault();
      send({ kind: "key", name: event.key, pressed, repeat: event.repeat });
      if (pressed && !command && /^.$/u.test(event.key)) send({ kind: "text", text: event.key });
    });
  }
  for (const kind of ["copy", "cut", "blur"] as const) {
    addEventListener(kind, () => {
      send({ kind });
    });
  }
  const receive = async (event: Event, data: DataTransfer | null): Promise<void> => {
    event.preventDefault();
    const text = data?.getData("text") ?? "";
    const path = await addFiles(data?.files ?? []);
    send(path === undefined ? { kind: "paste", text } : { kind: "open", path });
  };
  document.addEventListener("paste", (event) => void receive(event, event.clipboardData));
  addEventListener("drop", (event) => void receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => {
    event.preventDefault();
  });
}

/** Listens for text from an on-screen keyboard or an input method, which only a real `<input>` can receive. */
export function listenToTextField(field: HTMLInputElement, send: Send): void {
  const take = (): void => {
    if (field.value) send({ kind: "text", text: field.value });
    field.value = "";
  };
  field.addEventListener("compositionend", take);
  field.addEventListener("input", (event) => {
    if (!(event as InputEvent).isComposing) take();
  });
}
