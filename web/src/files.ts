// The files that the program sees. Those that the user gives are in memory, and those that it writes
// become downloads. Its settings and its copy of unsaved work are in the browser's storage.

const SETTINGS = "/.settings/";
const RECOVERY = "/.settings/recovery/";

const inMemory = new Map<string, Uint8Array>();

/** Unsaved work belongs to one tab, and settings to all. A browser may forbid either. */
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

/** Returns whether there was room. */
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

/** Takes in some of the user's files, and returns the path of one that is not a rule, if there is one. */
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
