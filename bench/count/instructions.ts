export interface Counts {
  /** Each loop counts once. */
  written: number;
  /** Each innermost loop with a subgroup shuffle counts once for each of its rounds. */
  run: number;
}

function countVector(assembly: string): number {
  return assembly.match(/^\s+v_/gm)?.length ?? 0;
}

/** The text of each loop, from a label to the last branch back to it. */
function loopsIn(assembly: string): string[] {
  return [...assembly.matchAll(/^(BB\d+):/gm)].flatMap(({ 1: label, index }) => {
    const end = assembly.lastIndexOf(` ${label} `);
    return end > index ? assembly.slice(index, end) : [];
  });
}

/** Counts the vector instructions in RDNA assembly. */
export function countInstructions(assembly: string, exchangeRounds: number): Counts {
  const written = countVector(assembly);
  if (written === 0) throw new Error('RADV gave no assembly. It needs to have been built with LLVM.');
  const exchanges = loopsIn(assembly).filter((loop) => loop.includes('ds_bpermute') && loopsIn(loop).length === 0);
  return { written, run: written + (exchangeRounds - 1) * countVector(exchanges.join('\n')) };
}
