// The files that outlast a reload, in the browser's IndexedDB. All the tabs share them.

const STORE = "files";

let database: IDBDatabase | undefined;
let otherTabs: BroadcastChannel | undefined;
/** The paths of the stored files, so that the program can list them without waiting. */
export const storedPaths = new Set<string>();

/** Opens the database. If the browser forbids that, it stays empty and every write fails. */
export async function openDatabase(): Promise<void> {
  try {
    const request = indexedDB.open("gpulife", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = await new Promise<IDBDatabase>((resolve, reject) => {
      request.onsuccess = () => {
        resolve(request.result);
      };
      request.onerror = reject;
    });
    otherTabs = new BroadcastChannel("gpulife files");
    otherTabs.onmessage = ({ data }: MessageEvent<[string, boolean]>) => {
      notePath(...data);
    };
    for (const path of await transact("readonly", (store) => store.getAllKeys())) storedPaths.add(path as string);
  } catch (error) {
    console.warn(error);
  }
}

function notePath(path: string, exists: boolean): void {
  if (exists) storedPaths.add(path);
  else storedPaths.delete(path);
}

/** Makes one request, and resolves to its result once that is safely stored. */
async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  if (!database) throw new Error("the browser forbids storage");
  const transaction = database.transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  // Commit now, so that the write completes even if the page is closing.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => {
      resolve(request.result);
    };
    transaction.onabort = () => {
      reject(transaction.error ?? new Error("the browser's storage failed"));
    };
  });
}

export async function readStored(path: string): Promise<Uint8Array | undefined> {
  return transact("readonly", (store) => store.get(path) as IDBRequest<Uint8Array | undefined>);
}

export async function writeStored(path: string, bytes: Uint8Array): Promise<void> {
  await transact("readwrite", (store) => store.put(bytes, path));
  notePath(path, true);
  otherTabs?.postMessage([path, true]);
}

export function removeStored(path: string): void {
  if (!storedPaths.delete(path)) return;
  otherTabs?.postMessage([path, false]);
  transact("readwrite", (store) => store.delete(path)).catch(console.warn);
}
