// The entry point of the script that `npm run bench:cpu -- --pack` writes.
import * as cases from './node-cases.js';
import { NODE_SECTIONS, runSections, type SectionOptions, sectionsCommand } from './sections.js';

const options = sectionsCommand('node SCRIPT', NODE_SECTIONS)
  .parse()
  .opts<SectionOptions<(typeof NODE_SECTIONS)[number]>>();
await runSections(`Node ${process.version}`, cases, options.sections ?? NODE_SECTIONS, options);
