import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEmulator } from '../../engine/terminal/supervisor/emulator.ts';
import { withoutScrolledPast } from '../../engine/contract/flood.ts';

const SIZE = { cols: 12, rows: 4 };
const plain = fc.constantFrom(
  '\r\n',
  '\r\n',
  '\r\n',
  '\n',
  '\r',
  '\t',
  'word ',
  '漢字',
  'a rather long line',
  '\x1b[0m',
  '\x1b[m',
  '\x1b[1m',
  '\x1b[31m',
  '\x1b[38;5;99m',
);
const moves = fc.constantFrom('\x1b[H', '\x1b[2J', '\x1b[2A', '\x1b[?1049h', '\x1b[3');
const text = (part: fc.Arbitrary<string>, minLength: number) =>
  fc.array(part, { minLength, maxLength: minLength + 40 }).map((parts) => parts.join(''));

async function screenAfter(data: string) {
  const { xterm, whenParsed, serialize } = createEmulator(SIZE, 2);
  xterm.write(data);
  return whenParsed(() => serialize({}));
}

test('skipping what has scrolled past leaves the same screen', async () => {
  let shortened = 0;
  const mixed = text(fc.oneof(plain, moves), 0);
  const property = fc.asyncProperty(
    mixed,
    text(plain, 80),
    fc.option(mixed, { nil: '', freq: 2 }),
    async (before, flood, after) => {
      const kept = withoutScrolledPast(flood + after, 2 * SIZE.rows + 2);
      if (kept !== flood + after) shortened++;
      expect(await screenAfter(before + kept)).toBe(await screenAfter(before + flood + after));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
  expect(shortened).toBeGreaterThan(100);
});
