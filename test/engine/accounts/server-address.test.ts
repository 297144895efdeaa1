import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTarget, freeKey, serverAddress } from '../../../engine/accounts/server-address.ts';
import { parseSettings } from '../../../engine/config/parse-settings.ts';
import { SkepError } from '../../../engine/contract/errors.ts';

test.each([
  ['github', '', 'https://github.com'],
  ['github', ' WWW.GitHub.com/acme/api ', 'https://github.com'],
  ['github', 'http://api.github.com/', 'https://github.com'],
  ['github', 'api.acme.ghe.com', 'https://acme.ghe.com'],
  ['github', 'ghe.example.com:8443/api/v3/', 'https://ghe.example.com:8443'],
  ['github', 'git@ghe.example.com:acme/api.git', 'https://ghe.example.com'],
  ['github', '127.0.0.1:3000', 'http://127.0.0.1:3000'],
  ['github', 'localhost.example.com', 'https://localhost.example.com'],
  ['gitea', 'example.com/git/', 'https://example.com/git'],
  ['gitea', 'https://example.com/git/api/v1/?x=1', 'https://example.com/git'],
  ['gitea', 'https://git.example.com/user/settings/applications', 'https://git.example.com'],
] as const)('%s at "%s" is %s', (kind, typed, url) => {
  expect(serverAddress(kind, typed)).toBe(url);
});

test.each(['', 'ftp://example.com', 'two words', 'https://me:hunter2@example.com', 'ghp_hunter2'])(
  '"%s" is refused without being quoted',
  (typed) => {
    expect(() => serverAddress('gitea', typed)).toThrow(/^(?!.*hunter2).*address/);
  },
);

test('whatever is typed is refused plainly, or is found again once it is in the settings', async () => {
  const typed = fc.oneof(fc.string(), fc.domain(), fc.webUrl({ withQueryParameters: true }));
  await fc.assert(
    fc.property(fc.constantFrom('github', 'gitea'), typed, (kind, url) => {
      const empty = parseSettings('');
      let target;
      try {
        target = findTarget(empty, { kind, url });
      } catch (error) {
        return error instanceof SkepError;
      }
      const key = freeKey(empty, target);
      const saved = parseSettings(JSON.stringify({ forges: { [key]: { kind, url: target.url } } }));
      return findTarget(saved, { kind, url }).forge === key && freeKey(saved, target) !== key;
    }),
    { seed: 11, numRuns: 300 },
  );
});
