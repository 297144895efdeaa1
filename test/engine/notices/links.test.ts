import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLink } from '../../../main/links.ts';

test.each([
  ['skep://item/acme/api.js/12', { item: 'acme/api.js#12', show: 'text' }],
  ['SKEP://item/Acme/api/12/diff/', { item: 'Acme/api#12', show: 'diff' }],
  ['skep://run/0123456789', { run: '0123456789', show: 'history' }],
  ['skep://run/0123456789/diff', { run: '0123456789', show: 'diff' }],
  ['skep://section/inbox', { section: 'inbox' }],
  ['skep://section/inbox/incidents', { section: 'inbox', tab: 'incidents' }],
])('%s names a place', (link, destination) => {
  expect(parseLink(link)).toEqual(destination);
});

test.each([
  ...['skep://', 'skep:section/inbox', 'skep-app://window/index.html', 'skep://call/items.merge'],
  ...[
    'skep://item/acme/api/0',
    'skep://item/acme/api/12/merge',
    'skep://item/../api/12',
    'skep://item/a/%2e/1',
  ],
  ...['skep://run/0123456789/terminal', 'skep://section/inbox?do=merge', 'skep://section/inbox#x'],
  ...['skep://section/inbox\n', 'skep://section/inbox" --flag', `skep://section/${'a'.repeat(300)}`],
])('%j is refused', (link) => {
  expect(parseLink(link)).toBeNull();
});

test('whatever is accepted holds only plain names, and leads to no terminal', async () => {
  const step = fc.oneof(fc.constantFrom('acme', '12', 'diff', 'terminal', '0123456789', '..'), fc.string());
  await fc.assert(
    fc.property(
      fc.constantFrom('item', 'run', 'section'),
      fc.array(step, { maxLength: 4 }),
      (kind, steps) => {
        const destination = parseLink(`skep://${[kind, ...steps].join('/')}`) ?? {};
        for (const value of Object.values(destination)) expect(value).toMatch(/^[\w./#-]+$/);
        expect(destination).not.toMatchObject({ show: 'terminal' });
      },
    ),
    { seed: 7, numRuns: 2_000 },
  );
});
