/** A .wgsl file as the build delivers it. */
export interface ShaderSource {
  name: string;
  /** WGSL with the directives that specialise.ts resolves. */
  text: string;
  /** By the path in each `#import`. */
  imports: Record<string, ShaderSource>;
}

/** A file with an entry point, whose layout wgsl_reflect has read. */
export interface Shader extends ShaderSource {
  layout: {
    storage: Record<string, { binding: number; access: 'read' | 'read_write' }>;
    /** The uniform that says where the rows are, with the size of the whole and each member's offset in words. */
    view: { binding: number; words: number; offsets: Record<string, number> };
  };
}
