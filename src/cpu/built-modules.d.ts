// What scripts/kernel-loader.mjs makes of these imports.

declare module '*?wasm' {
  export const float32: string;
  export const float64: string;
}

declare module '*?text' {
  const script: string;
  export default script;
}
