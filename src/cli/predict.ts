import { modelPredictors } from '../table/index.js';
import { counted } from '../table/wording.js';
import { describeAdapter, isLargeFile, withEngine } from './engines.js';
import { withInput } from './input.js';
import { predictorNames, readModel } from './models.js';
import { isFilePath } from './paths.js';
import { Progress } from './progress.js';
import { checkFiles, rewrite, type TableOptions } from './rewrite.js';

export async function predict(path: string, options: TableOptions & { model: string }): Promise<void> {
  checkFiles(path, options);
  const model = await readModel(options.model);
  await withEngine(options.backend, isLargeFile(path), async (engine) => {
    let rows = 0;
    await withInput(path, options, predictorNames(model), new Progress(!isFilePath(options.out)), (input) => {
      const selection = { predictors: modelPredictors(input.table, model) };
      const plan = { partNames: model.parts, selection, distributionsOf: model.distributionsOf };
      return rewrite(input, engine, plan, 'mean', options, ({ length }) => {
        rows += length;
      });
    });
    console.error(`Predicted ${counted(rows, 'row')} (${describeAdapter(engine.adapter)}).`);
  });
}
