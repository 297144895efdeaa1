/** Writes a whole number of cents as dollars, such as $12.50. */
export function formatMoney(cents) {
  const dollars = Math.floor(cents / 100);
  const rest = cents % 100;
  return `$${dollars}.${rest}`;
}
