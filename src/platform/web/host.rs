//! Bindings to the functions of `web/src/host.ts`, where each is documented.

use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = nextTurn)]
    pub fn next_turn() -> Promise;
    pub fn signal(channel: u32);
    pub fn signalled(channel: u32, milliseconds: f64) -> Promise;
    #[wasm_bindgen(js_name = memoryLimit)]
    pub fn memory_limit() -> f64;
    pub fn fail(message: &str);
    pub fn precompile(device: &JsValue, code: &str, read: u32, written: u32) -> Promise;

    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(path: &str) -> JsValue;
    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(path: &str, bytes: &[u8]) -> JsValue;
    #[wasm_bindgen(js_name = removeFile)]
    pub fn remove_file(path: &str);
    #[wasm_bindgen(js_name = allFiles)]
    pub fn all_files() -> Vec<String>;
    #[wasm_bindgen(js_name = keepFiles)]
    pub fn keep_files(paths: Vec<String>);
    pub fn lock(name: &str) -> Promise;
    pub fn unlock(name: &str);
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files() -> Promise;
}
