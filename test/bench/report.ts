export interface Figure {
  measure: string;
  unit: string;
  skep: number;
  /** Left out where a bare window has nothing to compare. */
  bare?: number;
  /** The most that the figure may be: in its unit, as a multiple of the baseline, or both. Or the least. */
  target?: { most?: number; ratio?: number; leastRatio?: number };
}

/** By nearest rank, so the result is always one of the samples. */
export function percentile(samples: number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((percent * samples.length) / 100) - 1]!;
}

function cells({ measure, unit, skep, bare, target }: Figure): string[] {
  if (Number.isNaN(skep)) return [measure, 'Linux only', '', '', '', ''];
  const amount = (value: number) =>
    `${value.toFixed(unit === '%' ? 2 : value < 100 && unit !== 'tokens' ? 1 : 0)} ${unit}`;
  const { most, ratio, leastRatio } = target ?? {};
  const limits = [
    most !== undefined && `≤ ${most} ${unit}`,
    ratio && `≤ ${ratio} × bare`,
    leastRatio && `≥ ${leastRatio} × bare`,
  ].filter(Boolean);
  const isMet =
    (most === undefined || skep <= most) &&
    (!ratio || skep <= ratio * (bare ?? NaN)) &&
    (!leastRatio || skep >= leastRatio * (bare ?? NaN));
  return [
    measure,
    amount(skep),
    bare === undefined ? '' : amount(bare),
    bare ? (skep / bare).toFixed(2) : '',
    limits.join(' and '),
    target ? (isMet ? 'met' : 'missed') : '',
  ];
}

/** A Markdown table, ready for docs/performance.md. */
export function table(figures: Figure[]): string {
  const head = ['Measure', 'Skep', 'Bare', 'Ratio', 'Target', 'Result'];
  const body = figures.map(cells);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
