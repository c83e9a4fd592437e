// Exclusive locks among the tabs, which keep one tab from recovering or deleting another's unsaved
// work. The browser releases a tab's locks when it closes or crashes.

type Release = () => void;

/** How long to wait for a lock on plain http before concluding that it is held, in milliseconds. */
const DATABASE_LOCK_TIMEOUT = 2000;

const heldLocks = new Map<string, Release>();

/** Takes the lock called `name`, and resolves to false if another tab holds it. */
export async function lock(name: string): Promise<boolean> {
  // Browsers offer Web Locks only on https and localhost.
  const release = await ("locks" in navigator ? webLock(name) : databaseLock(name)).catch(noLock);
  if (release) heldLocks.set(name, release);
  return release !== undefined;
}

export function unlock(name: string): void {
  heldLocks.get(name)?.();
  heldLocks.delete(name);
}

/** A browser that forbids locks forbids storage too, so there is nothing to protect. */
function noLock(): Release {
  return () => undefined;
}

async function webLock(name: string): Promise<Release | undefined> {
  return new Promise((resolve, reject) => {
    const hold = async (lock: Lock | null): Promise<void> => {
      if (lock) await new Promise<void>(resolve);
      else resolve(undefined);
    };
    navigator.locks.request(name, { ifAvailable: true }, hold).catch(reject);
  });
}

/**
 * Uses an empty database as the lock. A database cannot be deleted while a tab has it open, so a tab
 * that deletes it and then creates it again is its only user.
 */
async function databaseLock(name: string): Promise<Release | undefined> {
  const deleting = indexedDB.deleteDatabase(name);
  const opening = indexedDB.open(name);
  let wasCreated = false;
  opening.onupgradeneeded = () => (wasCreated = true);
  const isHeldHere = await new Promise<boolean>((resolve, reject) => {
    opening.onsuccess = () => {
      resolve(wasCreated);
    };
    opening.onerror = reject;
    const giveUp = (): void => {
      resolve(false);
    };
    deleting.onblocked = giveUp;
    // A request gets no event while it waits behind one that another tab has given up on.
    setTimeout(giveUp, DATABASE_LOCK_TIMEOUT);
  });
  const release = (): void => {
    opening.result.close();
    indexedDB.deleteDatabase(name);
  };
  if (isHeldHere) return release;
  // A request cannot be withdrawn, so the lock is released as soon as it is granted.
  if (opening.readyState === "done") release();
  else opening.onsuccess = release;
  return undefined;
}
