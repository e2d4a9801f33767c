// Prints what `--backend webgpu` would run on. It is a process of its own, as drivers write their complaints straight to
// standard error, and a broken one may crash.
import { createEngine } from '../index.js';

try {
  const engine = await createEngine({ backend: 'webgpu' });
  console.log(JSON.stringify({ adapter: engine.adapter }));
  engine.destroy();
} catch (error) {
  console.log(JSON.stringify({ problem: (error as Error).message }));
}
