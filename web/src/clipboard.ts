// The clipboard. A browser may refuse it, and gives a page on plain http no `navigator.clipboard`.

/** Resolves to the clipboard's text, or to null if the page may not read it. */
export async function readClipboard(): Promise<string | null> {
  try {
    return await navigator.clipboard.readText();
  } catch {
    return null;
  }
}

/** Resolves to whether the text is now on the clipboard. */
export async function writeClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return writeThroughCopyEvent(text);
  }
}

/** The older way to copy, which works on plain http too, for a few seconds after a key or a click. */
function writeThroughCopyEvent(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    // Otherwise the page would take this for the user's Ctrl+C, and copy again.
    event.stopPropagation();
  };
  document.addEventListener("copy", fill);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing replaces it on plain http.
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}
