// Downloads and starts the Rust program, once for all the viewers in a page.

/** The module that wasm-bindgen writes. Its functions are in `src/app/page/mod.rs`. */
export interface Program {
  default(source: { module_or_path: Response }): Promise<unknown>;
  show(viewer: number, options: string): Promise<void>;
  usesKey(isEmbedded: boolean, name: string, alt: boolean, shift: boolean, command: boolean): boolean;
}

const NO_JSPI_MESSAGE =
  "gpulife needs a newer browser: Chrome or Edge 137, Firefox 153, Safari 27, or later ones. " +
  "This one lacks WebAssembly's JavaScript Promise Integration.";

/** `showProgress` is given a line of text whenever more has arrived. A failure's message is meant for the user. */
export async function loadProgram(showProgress: (text: string) => void): Promise<Program> {
  if (!("Suspending" in WebAssembly)) throw new Error(NO_JSPI_MESSAGE);
  try {
    const [program, response] = await Promise.all([
      import(new URL("gpulife.js", import.meta.url).href) as Promise<Program>,
      fetch(new URL("gpulife_bg.wasm", import.meta.url)),
    ]);
    if (!response.ok) throw new Error(`the server answered ${String(response.status)} for gpulife_bg.wasm`);
    await Promise.all([watch(response.clone(), showProgress), program.default({ module_or_path: response })]);
    return program;
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    throw new Error(`gpulife could not be loaded. Check your connection, and reload the page. (${reason})`);
  }
}

async function watch({ headers, body }: Response, showProgress: (text: string) => void): Promise<void> {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  // The length of a compressed response says little about the bytes that come out of it.
  const length = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  const ofAll = length > 0 ? ` of ${megabytes(length)}` : "";
  let received = 0;
  const write = (chunk: Uint8Array): void => {
    received += chunk.length;
    showProgress(`Loading gpulife: ${megabytes(received)}${ofAll} MB`);
  };
  await body?.pipeTo(new WritableStream({ write }));
  showProgress("Starting gpulife…");
}
