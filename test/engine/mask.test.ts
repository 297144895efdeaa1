import { stripVTControlCharacters } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets, SecretMask } from '../../engine/config/mask.ts';

const secret = fc.stringMatching(/^[\w+/=.$-]{12,50}$/);
const gap = fc.constantFrom(
  '',
  '',
  '',
  '\x1b[31m',
  '\x1b[0m\r\n  ',
  ' │\r\n│ ',
  '\x1b[4;1H',
  '\x1b]8;;\x1b\\',
  '\x1b(B',
);
const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

function streamed(text: string, secrets: string[], sizes: number[]) {
  const mask = new SecretMask(secrets);
  let result = '';
  for (let at = 0, turn = 0; at < text.length; turn++) {
    result += mask.push(text.slice(at, (at += sizes[turn % sizes.length]!)));
  }
  return result + mask.flush();
}

test('a secret is masked whole, however chunks, colours and wrapped lines split it', async () => {
  await fc.assert(
    fc.property(secret, fc.array(gap, { minLength: 1 }), cuts, (value, gaps, sizes) => {
      const drawn = (letters: string) =>
        `\x1b[1m<${[...letters].map((letter, at) => letter + gaps[at % gaps.length]!).join('')}> é🐝\r\n`;
      expect(streamed(drawn(value), [value], sizes)).toBe(drawn('•'.repeat(value.length)));
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('where the chunks end changes nothing, even for secrets that overlap', async () => {
  const letters = (least: number) => fc.string({ unit: fc.constantFrom('a', 'a', 'b'), minLength: least });
  const text = fc.array(fc.oneof(letters(0), gap)).map((parts) => parts.join(''));
  await fc.assert(
    fc.property(text, fc.array(letters(8)), cuts, (text, secrets, sizes) => {
      const whole = maskSecrets(text, secrets);
      expect(streamed(text, secrets, sizes)).toBe(whole);
      expect(whole).toHaveLength(text.length);
      for (const value of secrets) expect(stripVTControlCharacters(whole)).not.toContain(value);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('masks a secret in a link and one that is cut short, and leaves other text alone', () => {
  const key = 'sk-dummy-0123456789abcdefghij';
  expect(maskSecrets(`\x1b]8;;http://a/?k=${key}\x07`, [key])).not.toContain('dummy');
  expect(maskSecrets(`${key.slice(0, 22)}…`, [key])).toBe(`${'•'.repeat(22)}…`);
  expect(maskSecrets('a short sk-dummy-0', [key, '', 'short'])).toBe('a short sk-dummy-0');
});
