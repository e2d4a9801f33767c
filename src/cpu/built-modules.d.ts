// What scripts/kernel-loader.mjs makes of these imports.

declare module '*?program' {
  const program: import('./program.js').Program;
  export default program;
}

declare module '*?text' {
  const script: string;
  export default script;
}
