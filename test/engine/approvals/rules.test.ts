import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { Actor, Write } from '../../../engine/contract/intents.ts';
import { APPROVAL_ACTIONS, type ApprovalRule } from '../../../engine/contract/merge-settings.ts';
import { Mirror } from '../../../engine/git/mirror.ts';
import { pushedPaths } from '../../../engine/git/pushed-paths.ts';
import { ruleNames } from '../../../engine/policy/approval-rules.ts';
import { createRepository, removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';

afterAll(removeTemporaryFolders);

const EVERY = APPROVAL_ACTIONS.map((action) => ({ action }));
const SQL: ApprovalRule[] = [{ action: 'push', paths: ['*.sql'] }];
const push = (paths?: string[]): Write => ({ kind: 'push', branch: 'b', sha: 'a', concerns: [], paths });

test.each<[ApprovalRule[], Actor, Write, boolean]>([
  [EVERY, 'skep', { kind: 'comment', body: 'Review' }, true],
  [EVERY, 'skep', { kind: 'add-label', label: 'hold' }, false],
  [EVERY, 'skep', { kind: 'remove-label', label: 'skep/working' }, false],
  [EVERY, 'agent', { kind: 'add-label', label: 'skep/working' }, true],
  [EVERY, 'skep', { kind: 'merge', headSha: 'a', baseRef: 'main' }, false],
  [[{ action: 'comment', roles: ['Scanner'] }], 'agent', { kind: 'comment', body: '' }, true],
  [[{ action: 'comment', roles: ['quality'] }], 'agent', { kind: 'comment', body: '' }, false],
  [[{ action: 'comment', paths: ['docs'] }], 'agent', { kind: 'comment', body: '' }, true],
  [SQL, 'skep', push(['a.ts', 'db/one.SQL']), true],
  [SQL, 'skep', push(['a.ts']), false],
  [SQL, 'skep', push(), true],
])('rule %#', (rules, actor, write, expected) => {
  expect(ruleNames(rules, { write, actor }, 'scanner')).toBe(expected);
});

test("a push's paths are those of each new commit, and both names of a moved file", async () => {
  const repository = createRepository({ 'old.sql': 'select 1;\n' });
  const baseSha = repository.git('rev-parse', 'HEAD');
  repository.commit({ 'gone é.txt': 'x' });
  repository.git('rm', 'gone é.txt');
  const first = repository.commit({ 'kept.txt': 'x' });
  repository.git('mv', 'old.sql', 'new.txt');
  const headSha = repository.commit({});
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  await mirror.fetch(repository.path, 'refs/heads/main', 'refs/heads/main');
  const paths = async (pushedSha: string | null) =>
    (await pushedPaths(mirror, { baseSha, pushedSha, headSha }))?.toSorted();
  expect(await paths(null)).toEqual(['gone é.txt', 'kept.txt', 'new.txt', 'old.sql']);
  expect(await paths(first)).toEqual(['new.txt', 'old.sql']);
});
