// The package ships the types of its source modules apart from them. Its main entry in Node is a second copy of that code.
declare module '@uwdata/flechette/src/decode/block.js' {
  export * from '@uwdata/flechette/dist/types/decode/block.js';
}
declare module '@uwdata/flechette/src/decode/message.js' {
  export * from '@uwdata/flechette/dist/types/decode/message.js';
}
declare module '@uwdata/flechette/src/decode/schema.js' {
  export * from '@uwdata/flechette/dist/types/decode/schema.js';
}
declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  export * from '@uwdata/flechette/dist/types/decode/table-from-ipc.js';
}
declare module '@uwdata/flechette/src/encode/builder.js' {
  export * from '@uwdata/flechette/dist/types/encode/builder.js';
}
declare module '@uwdata/flechette/src/encode/footer.js' {
  export * from '@uwdata/flechette/dist/types/encode/footer.js';
}
declare module '@uwdata/flechette/src/encode/sink.js' {
  export * from '@uwdata/flechette/dist/types/encode/sink.js';
}
declare module '@uwdata/flechette/src/util/read.js' {
  export * from '@uwdata/flechette/dist/types/util/read.js';
}
declare module '@uwdata/flechette/src/index.js' {
  export * from '@uwdata/flechette/dist/types/index-types.js';
}
