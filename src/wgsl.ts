export { type WgslOptions, wgsl } from './gpu/library.js';
