import { execFileSync } from 'node:child_process';
import { dawnEnvironment } from '../../harness/dawn.js';

export interface Spirv {
  words: Buffer;
  bindings: { binding: number; isUniform: boolean }[];
}

function assemble(text: string): Spirv {
  const bindings = [...text.matchAll(/OpDecorate (%\w+) Binding (\d+)/g)].map(([, id, binding]) => ({
    binding: Number(binding),
    isUniform: new RegExp(`${id} = OpVariable \\S+ Uniform`).test(text),
  }));
  return { words: execFileSync('spirv-as', ['--target-env', 'spv1.4', '-o', '-', '-'], { input: text }), bindings };
}

/** What Dawn hands a Vulkan driver for each of these WGSL sources. */
export async function translateToSpirv(sources: string[]): Promise<Spirv[]> {
  const dump = execFileSync(process.execPath, ['scripts/run.mjs', 'bench/count/dump.ts'], {
    input: JSON.stringify(sources),
    env: await dawnEnvironment(),
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: 'pipe',
  });
  const modules = dump.match(/^; SPIR-V\n(?:[ ;%].*\n)+/gm) ?? [];
  if (modules.length !== sources.length)
    throw new Error(`Dawn printed ${modules.length} of ${sources.length} shaders.`);
  return modules.map(assemble);
}
