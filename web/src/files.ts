// A virtual file system for the Rust program.
//
// - Files that the user picks or drops are kept in memory, and files that the program writes become
//   downloads. Those on the menu of recent files, and rule files, are also kept in the database.
// - The recovery copies of unsaved work are kept in the database.
// - The settings and the user's own parts are kept in `localStorage`, which can be used without waiting.

import { openDatabase, readStored, removeStored, storedPaths, writeStored } from "./database.js";

const SETTINGS = "/.settings/";
const RECOVERY = "/.settings/recovery/";

const inMemory = new Map<string, Uint8Array>();
/** The paths in `inMemory` whose present contents have not been given to the database. */
const unstored = new Set<string>();
/** The paths in `inMemory` of downloads, which are forgotten unless they become recent files. */
const downloads = new Set<string>();
let recentPaths: string[] | undefined;

const isRuleFile = (path: string): boolean => path.toLowerCase().endsWith(".rule");
const isUnlistedDownload = (path: string): boolean => downloads.has(path) && !recentPaths?.includes(path);

/**
 * The storage of a small file in the settings' folder, or undefined if the browser forbids it. Earlier releases
 * kept a recovery copy in `sessionStorage`.
 */
function storageFor(path: string): Storage | undefined {
  try {
    return path.startsWith(RECOVERY) ? sessionStorage : localStorage;
  } catch {
    return undefined;
  }
}

/** Opens the stored files. Rule files are read now, since a dialog looks for them and cannot wait. */
export async function openFiles(): Promise<void> {
  await openDatabase();
  for (const path of [...storedPaths].filter(isRuleFile)) {
    const bytes = await readStored(path).catch(console.warn);
    if (bytes && !inMemory.has(path)) inMemory.set(path, bytes);
  }
}

export function addFile(path: string, bytes: Uint8Array): void {
  inMemory.set(path, bytes);
  unstored.add(path);
  downloads.delete(path);
}

export function readFile(path: string): Uint8Array | Promise<Uint8Array | undefined> | undefined {
  if (inMemory.has(path)) return inMemory.get(path);
  if (storedPaths.has(path)) return readStored(path);
  const text = path.startsWith(SETTINGS) ? storageFor(path)?.getItem(path) : undefined;
  return text == null ? undefined : Uint8Array.from(text, (symbol) => symbol.charCodeAt(0));
}

/** Downloads or stores a file. If that fails, the answer is the reason. */
export function writeFile(path: string, view: Uint8Array): Promise<string | undefined> | string | undefined {
  // The view is of the program's own memory.
  const bytes = view.slice();
  if (path.startsWith(RECOVERY)) return writeStored(path, bytes).then(() => undefined, reasonFor);
  if (path.startsWith(SETTINGS)) {
    try {
      storageFor(path)?.setItem(path, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    } catch (error) {
      return reasonFor(error);
    }
    return undefined;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = path.slice(path.lastIndexOf("/") + 1);
  link.click();
  addFile(path, bytes);
  downloads.add(path);
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
    if (isUnlistedDownload(path)) removeFile(path);
  }, 60_000);
  return undefined;
}

function reasonFor(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.name === "QuotaExceededError" ? "the browser's storage is full" : error.message;
}

/** Stores the recent files at `paths`, and any rule files. Files that are no longer recent are dropped. */
export function keepFiles(paths: string[]): void {
  recentPaths?.filter((path) => !paths.includes(path)).forEach(removeStored);
  recentPaths = paths;
  for (const path of [...unstored].filter((path) => paths.includes(path) || isRuleFile(path))) {
    const bytes = inMemory.get(path);
    unstored.delete(path);
    // If there is no room for the new version, the old one must not open in its place.
    removeStored(path);
    if (bytes) writeStored(path, bytes).catch(console.warn);
  }
}

export function removeFile(path: string): void {
  inMemory.delete(path);
  removeStored(path);
  if (path.startsWith(SETTINGS)) storageFor(path)?.removeItem(path);
}

export function allFiles(): string[] {
  const small = [SETTINGS, RECOVERY].flatMap((folder) => Object.keys(storageFor(folder) ?? {}));
  const kept = [...inMemory.keys()].filter((path) => !isUnlistedDownload(path));
  return [...kept, ...storedPaths, ...small.filter((path) => path.startsWith(SETTINGS))];
}

/** Keeps the user's files in memory, and returns the path to open: the first that is not a rule file, if any. */
export async function addFiles(files: Iterable<File>): Promise<string | undefined> {
  const paths = [];
  for (const file of [...files]) {
    addFile(`/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    paths.push(`/${file.name}`);
  }
  return paths.find((path) => !isRuleFile(path)) ?? paths[0];
}

export async function pickFiles(): Promise<string | undefined> {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => {
    picker.onchange = picker.oncancel = resolve;
    picker.click();
  });
  return addFiles(picker.files ?? []);
}
