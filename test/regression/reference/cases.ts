// The data of the reference fits. `z` has each row's terms, written out here so that the product's own coding is checked too.
import { Random } from '../../../harness/random.js';
import { readRows } from '../../../harness/tables.js';

/** Iowa's electricity by source, 2001 to 2017, from the U.S. Energy Information Administration by way of vega-datasets. */
function iowa() {
  const rows = readRows('node_modules/vega-datasets/data/iowa-electricity.csv');
  const [parts, dates] = ['source', 'year'].map((name) => [...new Set(rows.map((row) => row[name]))]);
  const x = dates.flatMap((date) =>
    parts.map((part) => rows.find((row) => row.year === date && row.source === part).net_generation),
  );
  const year = dates.map((date) => Number(date.slice(0, 4)) - 2009);
  return {
    data: { parts, x, predictors: { year } },
    formula: 'year + I(year^2)',
    z: year.map((value) => [1, value, value ** 2]),
  };
}

function seeded() {
  const random = new Random(16);
  const size = Array.from({ length: 60 }, () => Math.exp(random.normal()));
  const kind = size.map((_, row) => 'abc'[row % 3]);
  const x = size.flatMap((value, row) =>
    [1 + value, 1 + (row % 3), 2, 0.5].map(
      (mean, part) => Math.floor(8 * mean * random.uniform()) + Number(part === 0),
    ),
  );
  const z = size.map((value, row) => {
    const [b, c, log] = [Number(kind[row] === 'b'), Number(kind[row] === 'c'), Math.log(value)];
    return [1, b, c, log, b * log, c * log];
  });
  return { data: { parts: ['p', 'q', 'r', 's'], x, predictors: { kind, size } }, formula: 'kind * log(size)', z };
}

const clustered = ({ data, ...rest }) => ({ ...rest, data: { ...data, clusters: rest.z.map((_, row) => row >> 2) } });

export const CASES = {
  iowa: { ...iowa(), link: 'canonical' },
  'iowa, logit link': { ...iowa(), link: 'logit' },
  'seeded, with zeros': { ...seeded(), link: 'canonical' },
  'seeded, logit link, in clusters': { ...clustered(seeded()), link: 'logit' },
};
