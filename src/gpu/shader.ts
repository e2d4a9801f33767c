/**
 * Runs of text, and between them imported sources. In the text a control character stands for one of phrases.json, and
 * the other directives are marks that WGSL has no use for:
 *
 *     ?FLAG; … ' … #            #if, #else and #endif
 *     $index,bound,FLAG; … `    @unroll for, with or without a flag
 */
export type Source = (string | Source)[];

/** Where every kernel has its uniform `view`. */
export const VIEW_BINDING = 0;

/** A .wgsl file as the build delivers it. wgsl_reflect has read the layouts, which are lists of names with commas between. */
export interface Shader {
  name: string;
  source: Source;
  /** The storage buffer at each binding. */
  bindings: string;
  /** The member of `view` that starts at each of its words. */
  viewWords: string;
}
