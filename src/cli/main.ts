#!/usr/bin/env node
import { Command, Option } from 'commander';
import { version } from '../../package.json';
import {
  baselineList,
  foldCount,
  fraction,
  headerLine,
  positiveWholeNumber,
  textList,
  wholeNumber,
} from './arguments.js';
import { fitTable } from './fit.js';
import { FORMATS } from './formats.js';
import { headingOf, parseOutputs } from './headings.js';
import { info } from './info.js';
import { type Output, PREDICT_OUTPUTS, SCORE_OUTPUTS } from './outputs.js';
import { predict } from './predict.js';
import { score } from './score.js';

const PARTS =
  'the columns of the composition: counts, percentages or proportions (default: the numeric columns, if that is unambiguous)';
const TOP = 'keep this many of the largest parts, and add up the rest as "other"';
const MODEL = 'a model from fit --save';
const EXTRAPOLATE = 'follow the model beyond the fitted data, rather than stop at their edge';
const FILE =
  'CSV, TSV or spaced text (also gzipped), xlsx, Parquet, Arrow or .npy; several files or a folder of them; - for standard input';
const COLUMNS = '<columns> is a comma-separated list of names, positions such as @3, and first:last ranges.';

const EXAMPLES: Record<string, string[]> = {
  score: [
    'soils.csv --outputs outlier_score,outlier_p --out scored.csv',
    'soils.csv --parts sand,silt,clay --lambda 0.2,0.3,0.5',
    'votes.xlsx --parts red:green --eta-columns eta_red:eta_green --out scored.parquet',
    'soils.csv.gz --model model.json --outputs mean,entropy --on-invalid skip',
  ],
  fit: [
    'soils.csv --parts sand:clay --predictors depth,region --save model.json --plot fit.svg',
    'taxa.tsv --transpose --metadata samples.tsv --predictors pH --out effects.csv',
    'votes.csv --long seat,party,votes --zero blank,- --top 5',
    'plots.csv --parts oak:birch --formula "treatment * year + log(area)" --cluster site --link logit',
  ],
  predict: ['sites.csv --model model.json --outputs interval', 'years.csv --model trend.json --extrapolate'],
  sample: ['--lambda 0.2,0.3,0.5 --count 1000 --seed 1', 'sites.csv --model model.json --count 100 --seed 1'],
};

function examplesOf(names: string[], most?: number): string {
  return `Examples:${names.flatMap((name) => EXAMPLES[name].slice(0, most).map((example) => `\n  contcat ${name} ${example}`)).join('')}`;
}

const program = new Command('contcat')
  .description(
    'Score, fit and predict tables of compositions (rows of shares of a whole) with the continuous categorical distribution',
  )
  .version(version)
  .addHelpText('after', `\n${examplesOf(Object.keys(EXAMPLES), 1)}`);

function addTableOptions(command: Command): Command {
  return command
    .addOption(new Option('--backend <name>', 'where to compute').choices(['auto', 'webgpu', 'cpu']).default('auto'))
    .option('--out <file>', 'write here instead of to standard output, in the format of its extension')
    .addOption(new Option('--format <name>', 'the format, whatever the extension').choices(FORMATS))
    .optionsGroup('Reading options:')
    .addOption(
      new Option('--on-invalid <action>', 'at a bad row: stop the run, skip the row, or keep it with empty results')
        .choices(['stop', 'skip', 'keep'])
        .default('stop'),
    )
    .option('--transpose', 'the parts are rows, and the samples are columns')
    .option(
      '--long <sample,part,value>',
      'the table has one row for each sample and part; name its columns of samples, parts and values',
    )
    .option('--zero <texts>', 'cells of parts that mean 0, such as blank,-,n.d.', textList)
    .option(
      '--below-limit <share>',
      'read a detection limit such as <0.01 as this share of the limit, such as 0.5',
      fraction,
    )
    .option('--rank <name>', 'for parts that are taxa: add them up to this rank, such as phylum')
    .option('--metadata <file>', 'a second table, whose columns are joined by sample name')
    .option(
      '--key <column>',
      'the column of sample names for --metadata, or NAME=NAME if the table and the metadata call it differently',
    )
    .option('--sheet <name>', "a workbook's sheet, by name or number")
    .option('--header <line>', 'the number of the line that has the column names, or "none"', headerLine)
    .addOption(new Option('--decimal <mark>', 'the decimal mark, if the file leaves it in doubt').choices(['.', ',']))
    .option('--encoding <name>', 'the encoding of a text file, such as windows-1250 (default: detected)')
    .option('--keep-totals', 'read rows of totals as data (default: leave them out and say so)')
    .addHelpText('after', `\n${COLUMNS}\n\n${examplesOf([command.name()])}`);
}

function outputsOption(known: Output[]): Option {
  return new Option('--outputs <names>', `more columns, from ${known.map(headingOf).join(', ')}`).argParser((list) =>
    parseOutputs(list, known),
  );
}

program
  .command('score')
  .summary("list the most unusual rows, and add each row's log-likelihood")
  .description(
    "list the most unusual rows, and write the table with each row's log-likelihood added; without a model or parameters, it fits the table's own mean first",
  )
  .argument('<file...>', FILE)
  .option('--parts <columns>', PARTS)
  .option('--top <number>', TOP, positiveWholeNumber)
  .option('--lambda <values>', 'one weight for each part, for all rows')
  .option('--lambda-columns <columns>', "the columns that hold each row's weights")
  .option('--eta-columns <columns>', "the columns that hold each row's logits")
  .option('--model <file>', MODEL)
  .option('--extrapolate', EXTRAPOLATE)
  .addOption(outputsOption(SCORE_OUTPUTS))
  .action(score);

program
  .command('fit')
  .description("fit a model, and print each predictor's effect on each part")
  .argument('<file...>', FILE)
  .option('--parts <columns>', PARTS)
  .option('--top <number>', TOP, positiveWholeNumber)
  .option('--predictors <columns>', 'columns of numbers, text or dates; the effect of a date is for each day')
  .option('--formula <terms>', 'in place of --predictors, as in R: "group * age + log(depth) + spline(lon, 5)"')
  .option('--categorical <columns>', 'predictors whose numbers or dates are levels')
  .option('--baseline <predictor=level>', "the level that a predictor's others are compared with", baselineList)
  .option(
    '--cluster <column>',
    'rows that share a value in this column, such as a site or a patient, are not independent',
  )
  .addOption(
    new Option('--link <name>', "canonical is the CC's own model; choose logit to read log-ratios or to extend a trend")
      .choices(['canonical', 'logit'])
      .default('canonical'),
  )
  .option(
    '--folds <number>',
    'also give the error on held-out rows, in so many folds, to choose among models',
    foldCount,
  )
  .option('--weights <column>', "the column that holds each row's weight")
  .option('--frequency-weights', 'a weight counts identical rows')
  .option('--coefficients', 'also print the coefficients; in a table format, write them in place of the effects')
  .option('--reference <column>', 'the part that coefficients are against, instead of the last')
  .option('--ridge <strength>', 'a penalty that draws the slopes towards 0, for many or collinear predictors', '0')
  .option('--save <file>', 'write the model here, for predict, score and sample')
  .option('--plot <file.svg>', 'write plots of the effects, and of observed against fitted shares, here')
  .option('--json', 'print JSON instead of a table')
  .action(fitTable);

program
  .command('predict')
  .description("write a table with each part's expected share added")
  .argument('<file...>', FILE)
  .requiredOption('--model <file>', MODEL)
  .option('--extrapolate', EXTRAPOLATE)
  .addOption(outputsOption(PREDICT_OUTPUTS))
  .action(predict);

program
  .command('sample')
  .description('draw compositions')
  .argument('[file...]', "a table of the model's predictors, to draw for each of its rows")
  .option('--lambda <values>', 'one weight for each part')
  .option('--model <file>', MODEL)
  .option('--extrapolate', EXTRAPOLATE)
  .option('--parts <names>', 'what to call the parts')
  .option('--count <number>', 'how many draws, in all or for each row of the file', wholeNumber, 1)
  .option('--seed <number>', 'a whole number (default: a random one, which is reported)', wholeNumber)
  .action(async (paths, options) => (await import('./sample.js')).sample(paths, options));

for (const command of program.commands) addTableOptions(command);

program.command('info').description('show the version and the back ends that this machine has').action(info);

try {
  await program.parseAsync();
} catch (error) {
  // A reader that has seen enough, such as head, is no fault.
  if ((error as NodeJS.ErrnoException).code !== 'EPIPE') {
    console.error(`contcat: ${(error as Error).message}`);
    process.exitCode = 1;
  }
  // An open pipe would keep the process alive.
  process.stdin.destroy();
}
