import { basketTotal } from './basket.js';
import { formatMoney } from './money.js';

function row(label, cents) {
  return label.padEnd(20) + formatMoney(cents).padStart(8);
}

export function receipt(lines) {
  const rows = lines.map((line) => row(`${line.jars} x ${line.name}`, line.jars * line.price));
  return [...rows, row('To pay', basketTotal(lines))].join('\n');
}
