/** The headers that isolate a page. Only an isolated page has the threads that the closed form's libraries use on wasm. */
export const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
