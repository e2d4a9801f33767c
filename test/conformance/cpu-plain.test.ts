import { vi } from 'vitest';
import { describeConformance } from './suite.js';

// As in a page whose policy forbids WebAssembly.
vi.spyOn(WebAssembly, 'Module').mockImplementation(() => {
  throw new WebAssembly.CompileError('Refused');
});

describeConformance('cpu', (parts) => [2, 3, 10, 33, 1024].includes(parts));
