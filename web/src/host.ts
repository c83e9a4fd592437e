// The functions that the Rust program imports from the browser.

import { viewers, type Output } from "./viewer.js";

export { allFiles, keepFiles, pickFiles, readFile, removeFile, writeFile } from "./files.js";
export { lock, unlock } from "./locks.js";
export { precompile } from "./precompile.js";
export { sharedCanvas } from "./viewer.js";

/** The longest delay that `setTimeout` accepts, in milliseconds. */
const MAX_TIMEOUT = 2 ** 31 - 1;

const waiting = new Map<number, Set<() => void>>();

/** Resolves every pending call of `signalled` for this `channel`. */
export function signal(channel: number): void {
  waiting.get(channel)?.forEach((wake) => {
    wake();
  });
}

/** Resolves at the next signal on `channel`, or else after `milliseconds`. */
export async function signalled(channel: number, milliseconds: number): Promise<void> {
  const listeners = waiting.get(channel) ?? new Set();
  waiting.set(channel, listeners);
  await new Promise<void>((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      listeners.delete(wake);
      resolve();
    };
    const timer = milliseconds < MAX_TIMEOUT ? setTimeout(wake, Math.ceil(milliseconds)) : undefined;
    listeners.add(wake);
  });
}

/** Resolves once the browser has had a chance to handle input and to draw. */
export async function nextTurn(): Promise<void> {
  // Post a message, because browsers delay a nested `setTimeout` by some milliseconds.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** The bytes of memory that boards may use. WebAssembly can address only 4 GiB, and never gives memory back. */
export function memoryLimit(): number {
  const gibibytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return Math.min(gibibytes / 2, 2) * 2 ** 30;
}

/** The part of the WebGPU API that is used here, which TypeScript's own library does not declare. */
interface WithGpu {
  gpu: { requestAdapter(options: object): Promise<{ info: Record<string, string> } | null> };
}

/** The GPU's name, with the vendor first, as in "nvidia ampere". */
export async function adapterName(): Promise<string> {
  const adapter = await (navigator as unknown as WithGpu).gpu.requestAdapter({ powerPreference: "high-performance" });
  const { vendor, architecture, description } = adapter?.info ?? {};
  return [vendor, architecture, description].filter(Boolean).join(" ") || "unnamed";
}

/** Stops every viewer, and shows an error message in its place. */
export function fail(message: string): void {
  viewers.forEach((viewer) => {
    viewer.fail(message);
  });
}

export function requestFrame(viewer: number, milliseconds: number): void {
  viewers.get(viewer)?.requestFrame(Math.min(milliseconds, MAX_TIMEOUT));
}

/** Resolves to the viewer's `FrameInput` as JSON when a frame is due, or to undefined if the viewer has closed. */
export async function nextFrame(viewer: number): Promise<string | undefined> {
  const input = await viewers.get(viewer)?.nextFrame();
  return input && JSON.stringify(input);
}

export function showFrame(viewer: number, output: string): void {
  viewers.get(viewer)?.showFrame(JSON.parse(output) as Output);
}
