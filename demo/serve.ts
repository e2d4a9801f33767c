// npm run demo [-- PORT]: builds the library and the playground, and serves it to this machine only.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../scripts/set-up.mjs';
import { buildSite, serveSite } from './site.js';

const FOLDER = 'build/demo';

const [port] = process.argv.slice(2).map(Number);
if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
  console.error(`The port must be a whole number up to 65535; got ${process.argv[2]}.`);
  process.exit(2);
}

execFileSync(process.execPath, ['esbuild.mjs'], { cwd: ROOT, stdio: 'inherit' });
await buildSite(join(ROOT, FOLDER));
const { url } = await serveSite(join(ROOT, FOLDER), port).catch((error: Error) => {
  console.error(`The playground could not be served: ${error.message}`);
  process.exit(1);
});
console.log(`The playground is at ${url} until you press Ctrl-C.\nIts files are in ${FOLDER}, for any static host.`);
