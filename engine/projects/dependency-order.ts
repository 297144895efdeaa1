/**
 * Puts each child after the siblings that it waits for, and otherwise keeps the declared order. No order satisfies a
 * cycle, so then the declared one stands.
 */
export function dependencyOrder<Child>(
  declared: Child[],
  waitsFor: (child: Child) => Child[],
): { order: Child[]; cycle: boolean } {
  const waiting = new Set(declared);
  const order: Child[] = [];
  while (waiting.size > 0) {
    const next = [...waiting].find((child) => !waitsFor(child).some((other) => waiting.has(other)));
    if (next === undefined) return { order: [...new Set(declared)], cycle: true };
    waiting.delete(next);
    order.push(next);
  }
  return { order, cycle: false };
}
