import { modelPredictors } from '../table/index.js';
import { counted } from '../util/wording.js';
import { describeAdapter, isLargeInput, withEngine } from './engines.js';
import { withInput } from './input.js';
import { expectedBy, readModel } from './models.js';
import { isFilePath } from './paths.js';
import { Progress } from './progress.js';
import { calculatorFor } from './result-threads.js';
import { checkFiles, rewrite, type TableOptions } from './rewrite.js';

export async function predict(paths: string[], options: TableOptions & { model: string }): Promise<void> {
  checkFiles(paths, options);
  const applied = await readModel(options.model, options.extrapolate);
  const { model } = applied;
  await withEngine(options.backend, isLargeInput(paths), async (engine) => {
    const calculator = calculatorFor(engine, paths, false);
    let rows = 0;
    await withInput(paths, options, expectedBy(model), new Progress(!isFilePath(options.out)), (input) => {
      const plan = {
        partNames: model.parts,
        selection: { predictors: modelPredictors(input.table, model) },
        source: applied,
      };
      return rewrite(input, calculator, plan, 'mean', options, ({ length }) => {
        rows += length;
      });
    });
    console.error(`Predicted ${counted(rows, 'row')} (${describeAdapter(engine.adapter)}).`);
    applied.tell();
  });
}
