import type { Plugin } from 'esbuild';

export const esbuildKernels: Plugin;
