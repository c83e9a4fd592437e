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
  | { kind: "touch"; id: number; phase: Phase; at: Point }
  | { kind: "key"; name: string; pressed: boolean; repeat: boolean }
  | { kind: "text" | "paste"; text: string }
  | { kind: "open"; path: string }
  | { kind: "clipboardRead"; text: string | null }
  | { kind: "clipboardWritten"; isLink: boolean; hasSucceeded: boolean }
  | { kind: "leave" | "copy" | "cut" | "blur" };

type Send = (event: PageEvent) => void;

/** A key's modifiers. `command` is Ctrl, or Cmd on a Mac. */
export interface Modifiers {
  alt: boolean;
  shift: boolean;
  command: boolean;
}

const PHASES = { pointerdown: "start", pointermove: "move", pointerup: "end", pointercancel: "cancel" } as const;
type Phase = (typeof PHASES)[keyof typeof PHASES];

const POINTS_PER_LINE = 40;
/** Text fields use these keys, whether or not they are shortcuts too. */
const EDITING_KEYS = /^(Backspace|Delete|Home|End)$/;

function modifiersOf(event: MouseEvent | KeyboardEvent): Modifiers {
  // Windows reports AltGr, which types symbols such as `[`, as Ctrl and Alt.
  const isPlain = event.getModifierState("AltGraph");
  return { alt: event.altKey && !isPlain, shift: event.shiftKey, command: (event.ctrlKey || event.metaKey) && !isPlain };
}

/** Listens to the mouse and to touches. With `sharesPage`, the wheel scrolls the page, and only a pinch zooms. */
export function listenToPointer(canvas: HTMLCanvasElement, sharesPage: boolean, send: Send): void {
  let heldButtons = 0;
  let at: Point = [0, 0];
  const onPointer = (event: PointerEvent): void => {
    const phase = PHASES[event.type as keyof typeof PHASES];
    const point: Point = [event.offsetX, event.offsetY];
    if (phase === "start") canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") send({ kind: "touch", id: event.pointerId, phase, at: point });
    // The first finger acts as the mouse too. A cancelled event has no position.
    if (!event.isPrimary) return;
    if (phase !== "cancel") at = point;
    send({ kind: "modifiers", ...modifiersOf(event) });
    send({ kind: "move", at });
    // While one button is held, another's press or release comes as a move. So compare the set of
    // held buttons at every event, but ignore a drag that began outside the canvas.
    const buttons = phase === "start" || heldButtons !== 0 ? event.buttons : 0;
    for (const button of [0, 1, 2].filter((button) => (buttons ^ heldButtons) & (1 << button))) {
      send({ kind: "button", at, button, pressed: (buttons & (1 << button)) !== 0 });
    }
    heldButtons = buttons;
  };
  for (const type of Object.keys(PHASES)) canvas.addEventListener(type as keyof typeof PHASES, onPointer);
  canvas.addEventListener("pointerleave", (event) => {
    if (event.isPrimary) send({ kind: "leave" });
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

/**
 * Sends the keys for which `isUsed` is true, and leaves the rest to the browser. With `takesText`, it also sends
 * whatever a text field needs.
 */
export function listenToKeys(
  target: GlobalEventHandlers,
  takesText: boolean,
  isUsed: (name: string, modifiers: Modifiers) => boolean,
  send: Send,
): void {
  for (const kind of ["keydown", "keyup"] as const) {
    target.addEventListener(kind, (event) => {
      const [name, pressed, modifiers] = [event.key, kind === "keydown", modifiersOf(event)];
      send({ kind: "modifiers", ...modifiers });
      // The browser turns Ctrl+C, X and V into clipboard events.
      if (modifiers.command && /^[cxv]$/i.test(name)) return;
      // These keys compose text, which arrives through `listenToTextField` instead.
      if (event.isComposing || ["Unidentified", "Process", "Dead"].includes(name)) return;
      const isText = takesText && !modifiers.command && (modifiers.alt ? /^[^a-z]$/iu : /^.$/u).test(name);
      const isEditing = takesText && document.activeElement instanceof HTMLInputElement && EDITING_KEYS.test(name);
      if (pressed && !isText && !isEditing && !isUsed(name, modifiers)) return;
      if (pressed) event.preventDefault();
      send({ kind: "key", name, pressed, repeat: event.repeat });
      if (pressed && isText) send({ kind: "text", text: name });
    });
  }
}

/** Listens to the whole page's clipboard events and dropped files. */
export function listenToPage(send: Send): void {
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
