// The outside data sets that tests and benchmarks take by path.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import type { Column, Data } from '../src/regression/index.js';

type Row = Record<string, string | number>;

function rowsIn(text: string, delimiter = ''): Row[] {
  return Papa.parse<Row>(text, { header: true, dynamicTyping: true, skipEmptyLines: true, delimiter }).data;
}

export function readRows(path: string): Row[] {
  return rowsIn(readFileSync(path, 'utf8'));
}

export function dataOf(rows: Row[], parts: string[], predictors: string[]): Data {
  return {
    parts,
    x: rows.flatMap((row) => parts.map((part) => row[part] as number)),
    predictors: Object.fromEntries(predictors.map((name) => [name, rows.map((row) => row[name]) as number[]])),
  };
}

/** Some rows of the data, in the order given. */
export function rowsOf({ parts, x, predictors = {} }: Data, rows: number[]): Data {
  const taken = Object.entries(predictors).map(([name, column]) => [name, rows.map((row) => column[row]) as Column]);
  return {
    parts,
    x: rows.flatMap((row) => parts.map((_, part) => x[row * parts.length + part])),
    predictors: Object.fromEntries(taken),
  };
}

export function readElection(folder: string, half: 'train' | 'test'): Data {
  const rows = readRows(join(folder, `election-${half}.csv`));
  return dataOf(rows, ['con', 'lab', 'ld', 'snp', 'rest'], ['electorate_z', 'turnout_2017', 'seat_type', 'country']);
}

/** The votes of all 13 parties in the 650 seats of 2019. */
export function readParties(folder: string): Data {
  const rows = readRows(join(folder, 'HoC-GE2019-results-by-constituency-csv.csv'));
  const parties = 'con lab ld brexit green snp pc dup sf sdlp uup alliance other'.split(' ');
  return dataOf(rows, parties, ['electorate', 'constituency_type', 'county_name', 'country_name']);
}

/** 14 concentrations in 485 samples of river water. R wrote it, with no heading for the rows' names. */
export function readHydrochem(folder: string): Data {
  const text = readFileSync(join(folder, 'Hydrochem.txt'), 'utf8').replace(/ +/g, ' ');
  const ions = 'H Na K Mg Ca Sr Ba NH4 Cl NO3 PO4 SO4 HCO3 TOC'.split(' ');
  return dataOf(rowsIn(`"row" ${text}`, ' '), ions, ['Site', 'River']);
}

export function readBudgets(folder: string): Data {
  const shares = ['wfood', 'wfuel', 'wcloth', 'walc', 'wtrans', 'wother'];
  return dataOf(readRows(join(folder, 'BudgetUK.csv')), shares, ['totexp', 'age', 'children']);
}

export function readArcticLake(folder: string): Data {
  return dataOf(readRows(join(folder, 'ArcticLake.csv')), ['sand', 'silt', 'clay'], ['depth']);
}

/** Counts of taxa by sample from Ravel et al. (2011), as MLRepo lays them out, with these columns of the samples' table. */
export function readRavel(folder: string, predictors = ['Nugent_score']): Data {
  const taxa = readRows(join(folder, 'ravel/taxatable.txt'));
  const samples = readRows(join(folder, 'ravel/mapping-orig.txt')).filter((sample) => sample['#SampleID'] in taxa[0]);
  return {
    ...dataOf(samples, [], predictors),
    parts: taxa.map((taxon) => `${taxon['#OTU ID']}`),
    x: samples.flatMap((sample) => taxa.map((taxon) => taxon[sample['#SampleID']] as number)),
  };
}
