import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { locateInstallation } from '../../engine/config/installation.ts';
import { runViews } from '../../engine/contract/runs.ts';
import { filterRuns } from '../../engine/runs/run-filter.ts';
import { openStore } from '../../engine/store/store.ts';
import { items } from '../../engine/store/tables/items.ts';
import { repos } from '../../engine/store/tables/repos.ts';
import { runs } from '../../engine/store/tables/runs.ts';

const store = openStore(':memory:', locateInstallation().migrations);
const { db } = store;
afterAll(() => store.close());

const RUNS = [
  { id: 'aa01', title: 'Retry uploads', itemId: 1 },
  { id: 'bb02', title: 'Upgrade to Node 12', state: 'failed', backend: 'codex' },
  {
    id: 'cc03',
    title: 'Tidy up',
    task: 'Tidy up\nStart with the uploads, 登录失败',
    repoId: 2,
    role: 'docs',
  },
  { id: 'dd04', title: 'First in line', state: 'working' },
  { id: 'ee05', title: 'Second in line', state: 'queued', repoId: 2 },
] as const;

store.write(() => {
  for (const name of ['acme/api', 'acme/web'])
    db.insert(repos)
      .values({ forge: 'local', name, key: name, mirror: name, location: name, active: true })
      .run();
  const item = { repoId: 1, state: 'open', title: 'x', body: '', author: 'x', authorTrusted: true } as const;
  const rest = { digest: '', labels: [], assignees: [], createdAt: 0, updatedAt: 0 };
  db.insert(items)
    .values({ ...item, ...rest, kind: 'issue', number: 12 })
    .run();
  const plain = { role: 'scanner', authority: 'owner', state: 'done', step: 'finished', repoId: 1 } as const;
  for (const [createdAt, run] of RUNS.entries())
    db.insert(runs)
      .values({ ...plain, backend: 'claude', why: '', branch: run.id, sessionId: run.id, createdAt, ...run })
      .run();
  db.insert(items)
    .values({ ...item, ...rest, kind: 'pr', number: 13, runId: 'aa01' })
    .run();
});

const find = (params: object) => filterRuns(db, runViews.runs.params.parse(params));

test.each([
  [{ text: ' ' }, 'ee05 dd04 cc03 bb02 aa01'],
  [{ text: 'UPLO' }, 'cc03 aa01'],
  [{ text: 'uploads tidy' }, 'cc03'],
  [{ text: '失败' }, 'cc03'],
  [{ text: 'bb' }, 'bb02'],
  [{ text: '#12' }, 'aa01'],
  [{ text: '12' }, 'bb02 aa01'],
  [{ text: 'api#13' }, 'aa01'],
  [{ text: 'web#12' }, ''],
  [{ text: '%' }, ''],
  [{ filter: 'live' }, 'dd04 ee05'],
  [{ filter: 'failed' }, 'bb02'],
  [{ repo: 'Acme/Web' }, 'ee05 cc03'],
  [{ repo: 'acme/gone' }, ''],
  [{ role: 'docs' }, 'cc03'],
  [{ backend: 'codex' }, 'bb02'],
  [{ since: 3 }, 'ee05 dd04'],
  [{ text: 'up', repo: 'acme/api', filter: 'done' }, 'aa01'],
])('%j finds "%s"', (params, expected) => {
  const { ids, total } = find(params);
  expect(ids.join(' ')).toBe(expected);
  expect(total).toBe(ids.length);
});

test('any page is a slice of the whole, with the same total, whatever is typed', async () => {
  const text = fc.oneof(
    fc.constantFrom('', 'up', 'line', '" OR *'),
    fc.string({ unit: 'binary', maxLength: 20 }),
  );
  await fc.assert(
    fc.property(text, fc.nat(6), fc.integer({ min: 1, max: 6 }), (text, offset, limit) => {
      const { ids } = find({ text });
      expect(find({ text, offset, limit })).toMatchObject({
        ids: ids.slice(offset, offset + limit),
        total: ids.length,
      });
    }),
    { seed: 1 },
  );
});
