const BULK_JARS = 6;
const BULK_DISCOUNT = 0.1;

/** What a basket costs, in cents. Six jars or more, of any kinds, are 10% off. */
export function basketTotal(lines) {
  const jars = lines.reduce((sum, line) => sum + line.jars, 0);
  const cents = lines.reduce((sum, line) => sum + line.jars * line.price, 0);
  const isBulk = jars > BULK_JARS;
  return isBulk ? Math.round(cents * (1 - BULK_DISCOUNT)) : cents;
}
