// Turns the browser's events into the few that the program knows.

import { addFiles } from "./files.js";

type Point = [number, number];

/** `PageEvent` in `src/app/page/input.rs`. */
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

/** Two fingers drag as this button does. */
const MIDDLE_BUTTON = 1;
/** A finger that has moved less than this many points may yet be the first of two. */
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

/** One finger is the left button, and two pan and zoom. */
class TouchGestures {
  private readonly points = new Map<number, Point>();
  /** Where a first finger came down, until it is known to be alone. */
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

/** The wheel is left to the page if `sharesPage` is set, unless it is a pinch. */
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

/** Takes the whole page's keys, clipboard and dropped files. */
export function listenToPage(send: Send): void {
  for (const kind of ["keydown", "keyup"] as const) {
    addEventListener(kind, (event) => {
      const [pressed, command] = [kind === "keydown", event.ctrlKey || event.metaKey];
      send(modifiers(event));
      // The browser turns these into clipboard events. It keeps the keys of its own tools too.
      if ((command && /^[cxv]$/i.test(event.key)) || /^F1[12]$/.test(event.key)) return;
      // These become text in the field of `listenToTextField`.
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

/** Takes the text of an on-screen keyboard or an input method, which only a real field can get. */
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
