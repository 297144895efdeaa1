import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { placesOf } from '../../../engine/repos/places.ts';

const FORGES = {
  hub: { kind: 'github', url: 'https://github.com' },
  home: { kind: 'gitea', url: 'http://git.example.test:3000/code' },
} as const;

const word = fc.oneof(
  fc.stringMatching(/^[a-z\d][a-z\d_-]{0,8}$/),
  fc.constantFrom('issues', 'src', '3000', 'git'),
);
const page = fc.constantFrom(
  '',
  '/',
  '.git',
  '.git/',
  '/issues/12',
  '/tree/main/src/a.ts',
  '/pull/3/files#top',
  '/anything?tab=x',
  '#readme',
);

test('however it is typed, it is the same repository', async () => {
  const parts = fc.record({
    forge: fc.constantFrom('hub', 'home'),
    owner: word,
    repo: fc.oneof(word, fc.constantFrom('.github', 'vue.js')),
    page,
    suffix: fc.constantFrom('', '.git'),
    wrap: fc.constantFrom(
      '%',
      '  %\n',
      '"%"',
      '<%>',
      'git clone %',
      '$ git clone --depth 1 % here',
      'gh repo clone %',
    ),
    shout: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(parts, async ({ forge, owner, repo, page, suffix, wrap, shout }) => {
      const { url, kind } = FORGES[forge];
      const name = `${owner}/${repo}`;
      const { hostname } = new URL(url);
      const forms = [
        `${url}/${name}${page}`,
        `${url.replace(/^\w+:\/\//, '')}/${name}${page}`,
        `${url.replace('://', '://me:secret@')}/${name}${suffix}`,
        `git+${url}/${name}${suffix}`,
        `git@${hostname}:${name}${suffix}`,
        `${hostname}:${name}${suffix}`,
        `ssh://git@${hostname}:2222/${name}${suffix}`,
        ...(forge === 'hub'
          ? [`https://www.github.com/${name}${page}`, `ssh://git@ssh.github.com:443/${name}`]
          : []),
      ];
      for (const form of forms) {
        const typed = wrap.replace('%', shout ? form.toUpperCase() : form);
        expect(placesOf(typed, FORGES), typed).toEqual([
          { forge, kind, url, name: shout ? name.toUpperCase() : name },
        ]);
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('a bare name may be on any server, but gh means GitHub', () => {
  const forges = (typed: string) => placesOf(typed, FORGES).map(({ forge, name }) => `${forge} ${name}`);
  expect(forges(' acme/api.git ')).toEqual(['hub acme/api', 'home acme/api']);
  expect(forges('gh repo clone acme/api')).toEqual(['hub acme/api']);
  expect(placesOf('acme/api', {})).toMatchObject([
    { forge: null, kind: 'github', url: 'https://github.com' },
  ]);
});

test('a new server keeps its path, and its kind is left to the owner', () => {
  expect(placesOf('https://example.test/git/acme/api/pulls/3', {})).toEqual([
    { forge: null, url: 'https://example.test/git', name: 'acme/api' },
  ]);
});

test.each([
  'api',
  '../api',
  'acme/..',
  'two words/api',
  'github.com/acme',
  'https://me:secret@github.com/acme',
  'ftp://a.test/b/c',
])('%s is refused, and not repeated', (typed) =>
  expect(() => placesOf(typed, FORGES)).toThrow(/^Give a folder's full path[^:]*$/),
);
