import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { downloadLog, MOST_LOG_CHARACTERS, plainSummary, tellingEnd } from '../../../engine/forge/logs.ts';
import { startLogStore } from '../../support/github/log-store.ts';

const stamped = (...lines: string[]) =>
  `\uFEFF${lines.map((line) => `2026-03-01T10:00:00.1234567Z ${line}`).join('\r\n')}\r\n`;

test('a log ends at the step that failed, as plain text', () => {
  const log = stamped(
    '##[group]Run npm test',
    '##[endgroup]',
    '10%\r100%',
    '\x1b[31mFAIL\x1b[0m sum.test.ts',
    '##[error]expected 41 to be 42',
    '##[error]Process completed with exit code 1.',
    '##[group]Run upload-artifact',
    '##[error]No files were found',
    'Post job cleanup.',
  );
  expect(tellingEnd(log)).toBe(
    'Run npm test\n100%\nFAIL sum.test.ts\nError: expected 41 to be 42\nError: Process completed with exit code 1.',
  );
});

test.each([
  [['Built', 'Post job cleanup.', 'git config'], 'Built'],
  [['##[error]Timed out', 'Post job cleanup.', '##[error]No cache'], 'Error: Timed out'],
  [['Built', 'Post job cleanup.', '##[error]No cache'], 'Built\nPost job cleanup.\nError: No cache'],
  [[' '], null],
])('clean-up is kept only if it is what failed: %j', (lines, expected) => {
  expect(tellingEnd(stamped(...lines))).toBe(expected);
});

test('whatever a log holds, its excerpt is short and plain and has the failure', async () => {
  const line = fc
    .tuple(fc.string({ unit: 'binary' }), fc.nat(900))
    .map(([text, times]) => text.repeat(times));
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const excerpt = tellingEnd(stamped(...lines, '##[error]Broken', 'Post job cleanup.', ...lines))!;
      expect(excerpt).toMatch(/Error: Broken$/);
      for (const text of [excerpt, plainSummary(lines) ?? '']) {
        expect(text.length).toBeLessThanOrEqual(MOST_LOG_CHARACTERS);
        expect(text).not.toMatch(/[^\P{Cc}\t\n]|\p{Surrogate}/u);
      }
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('a download keeps only whole lines of the end, and gives up on an endless log', async () => {
  const store = await startLogStore();
  onTestFinished(() => store.stop());
  const end = (await downloadLog(store.put(`${'A line\n'.repeat(1_000_000)}The end`)))!;
  expect(end.length).toBeLessThan(2_000_000);
  expect([end.slice(0, 7), end.slice(-7)]).toEqual(['A line\n', 'The end']);
  expect(await downloadLog(store.put('x'.repeat(65 * 1024 * 1024)))).toBeNull();
});
