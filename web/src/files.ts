// A virtual file system for the Rust program. Files that the user opens or drops are kept in
// memory, and files that the program writes become downloads. The settings and the recovery copy of
// unsaved work are kept in the browser's storage.

const SETTINGS = "/.settings/";
const RECOVERY = "/.settings/recovery/";

const inMemory = new Map<string, Uint8Array>();

/**
 * The recovery copy is stored for one tab, and the settings for all tabs. Undefined if the browser forbids
 * storage.
 */
function storageFor(path: string): Storage | undefined {
  try {
    return path.startsWith(RECOVERY) ? sessionStorage : localStorage;
  } catch {
    return undefined;
  }
}

export function addFile(path: string, bytes: Uint8Array): void {
  inMemory.set(path, bytes.slice());
}

export function readFile(path: string): Uint8Array | undefined {
  if (!path.startsWith(SETTINGS)) return inMemory.get(path);
  const text = storageFor(path)?.getItem(path);
  return text == null ? undefined : Uint8Array.from(text, (symbol) => symbol.charCodeAt(0));
}

/** Downloads or stores a file. Returns false if the browser's storage had no room for it. */
export function writeFile(path: string, bytes: Uint8Array): boolean {
  if (!path.startsWith(SETTINGS)) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes.slice()]));
    link.download = path.slice(path.lastIndexOf("/") + 1);
    link.click();
    setTimeout(() => {
      URL.revokeObjectURL(link.href);
    }, 60_000);
    return true;
  }
  try {
    storageFor(path)?.setItem(path, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return true;
  } catch {
    return false;
  }
}

export function removeFile(path: string): void {
  inMemory.delete(path);
  storageFor(path)?.removeItem(path);
}

export function allFiles(): string[] {
  const stored = [SETTINGS, RECOVERY].flatMap((folder) => Object.keys(storageFor(folder) ?? {}));
  return [...inMemory.keys(), ...stored.filter((path) => path.startsWith(SETTINGS))];
}

/** Keeps the user's files in memory, and returns the path to open: the first that is not a rule file, if any. */
export async function addFiles(files: Iterable<File>): Promise<string | undefined> {
  const paths = [];
  for (const file of [...files]) {
    inMemory.set(`/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    paths.push(`/${file.name}`);
  }
  return paths.find((path) => !path.toLowerCase().endsWith(".rule")) ?? paths[0];
}

export async function pickFiles(): Promise<string | undefined> {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => {
    picker.onchange = picker.oncancel = resolve;
    picker.click();
  });
  return addFiles(picker.files ?? []);
}
