import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { eq, sql } from 'drizzle-orm';
import { stringify } from 'yaml';
import { homeAt } from '../../engine/config/home.ts';
import { locateInstallation } from '../../engine/config/installation.ts';
import { startEngine } from '../../engine/engine.ts';
import type { Engine } from '../../engine/host.ts';
import { readFlag, writeFlag } from '../../engine/ledger/flags.ts';
import { openStore, type Store } from '../../engine/store/store.ts';
import { audit } from '../../engine/store/tables/audit.ts';
import { pulses } from '../../engine/store/tables/conversation.ts';
import { items } from '../../engine/store/tables/items.ts';
import { localItems } from '../../engine/store/tables/local-forge.ts';
import { repos } from '../../engine/store/tables/repos.ts';
import { runs } from '../../engine/store/tables/runs.ts';
import { usage, usageHours } from '../../engine/store/tables/usage.ts';
import { desktopEnv } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { vocabulary, type Vocabulary } from './vocabulary.ts';

export const LARGE = { repos: 20, items: 10_000, runs: 20_000, audit: 1_000_000, usage: 1_000_000 };
export const AGENT = [process.execPath, join(import.meta.dirname, 'agent.ts')];

/** Dollars for a token of input. The last has no price. */
const MODELS = [
  { model: 'claude-sonnet-4-6', price: 3e-6 },
  { model: 'claude-opus-4-6', price: 5e-6 },
  { model: 'gpt-5', price: 1.25e-6 },
  { model: 'home-made', price: null },
];
const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 86_400_000;
const ROWS_PER_STATEMENT = 500;
const PATIENCE = { timeout: 600_000 };

function createHome(repoCount: number): string {
  const home = join(temporaryFolder(), 'skep');
  const settings = {
    repos: Array.from({ length: repoCount }, (_, index) => ({
      name: `bench/repo-${index}`,
      path: createRepository().path,
    })),
    backends: { bench: { kind: 'command', command: AGENT, read: [process.execPath, import.meta.dirname] } },
    agents: { defaults: { backend: 'bench' } },
    limits: { agents: 32 },
    // The large store's last week alone would spend the default budget.
    budget: { tokens: '100B', dollars: 100_000, run: { time: '1d' } },
  };
  mkdirSync(home);
  writeFileSync(homeAt(home).settingsFile, stringify(settings));
  return home;
}

async function withEngine(homeRoot: string, use: (engine: Engine) => Promise<unknown>) {
  const engine = await startEngine({ homeRoot, env: desktopEnv(), now: Date.now, notify: () => {} });
  await use(engine).finally(() => engine.close());
}

function withStore<Result>(home: string, use: (store: Store) => Result): Result {
  const store = openStore(homeAt(home).database, locateInstallation().migrations);
  try {
    return use(store);
  } finally {
    store.close();
  }
}

function insert<Table extends typeof audit | typeof runs | typeof localItems | typeof usage>(
  store: Store,
  table: Table,
  count: number,
  row: (index: number) => Table['$inferInsert'],
) {
  store.write(() => {
    for (let first = 0; first < count; first += ROWS_PER_STATEMENT) {
      const length = Math.min(ROWS_PER_STATEMENT, count - first);
      store.db
        .insert(table)
        .values(Array.from({ length }, (_, index) => row(first + index)) as never)
        .run();
    }
  });
}

/** One repository, so that the app opens on Home, and nothing else. */
export async function emptyStore(): Promise<string> {
  const home = createHome(1);
  await withEngine(home, (engine) => engine.call('repos.sync', { repo: 'bench/repo-0' }));
  return home;
}

/** About 3 in 100 issues are on hold, 2 are epics and 8 depend on another. Ties point back, so none is a cycle. */
function issueText(number: number, { text, labels }: Vocabulary, random: () => number) {
  const issue = { title: text(7), body: text(Math.floor(random() * 300)), labels: labels() };
  const earlier = () => `#${number - 1 - Math.floor(random() * Math.min(number - 1, 30))}`;
  const roll = random();
  if (roll < 0.03) issue.labels.push('hold');
  else if (number > 1 && roll < 0.05) {
    issue.labels.push('epic');
    issue.body += Array.from({ length: 6 }, () => `\n- [ ] ${earlier()}`).join('');
  } else if (number > 1 && roll < 0.13) issue.body += `\n\nDepends on ${earlier()}`;
  else if (roll > 0.9) issue.labels.push('needs-human');
  return issue;
}

/** What `recordUsage` would have added up, a request at a time. */
function rollUpUsage({ db }: Store) {
  const { input, output, cacheRead, cacheWrite, cost, backend, model, at } = usage;
  const hour = sql`${at} - ${at} % ${sql.raw(String(HOUR_MS))}`;
  const sums = db
    .select({
      hour: hour.as('hour'),
      repoId: runs.repoId,
      role: runs.role,
      backend,
      model,
      requests: sql`count(*)`.as('requests'),
      input: sql`sum(${input})`.as('input'),
      output: sql`sum(${output})`.as('output'),
      cacheRead: sql`sum(${cacheRead})`.as('cacheRead'),
      cacheWrite: sql`sum(${cacheWrite})`.as('cacheWrite'),
      cost: sql`total(${cost})`.as('cost'),
      unpricedTokens:
        sql`sum(iif(${cost} is null, ${input} + ${output} + ${cacheRead} + ${cacheWrite}, 0))`.as(
          'unpricedTokens',
        ),
    })
    .from(usage)
    .innerJoin(runs, eq(runs.id, usage.runId))
    .groupBy(hour, runs.repoId, runs.role, backend, model);
  db.insert(usageHours).select(sums).run();
  const total = sql`${input} + ${output} + ${cacheRead} + ${cacheWrite}`;
  db.run(sql`insert into ${pulses} (run_id, model, tokens, cost, unpriced_tokens)
    select ${usage.runId}, ${model}, sum(${total}), total(${cost}), sum(iif(${cost} is null, ${total}, 0))
    from ${usage} group by ${usage.runId}`);
}

/** Rows go into the real tables. The engine itself syncs the issues from the local forge and derives them. */
export async function largeStore(random: () => number): Promise<string> {
  const home = createHome(LARGE.repos);
  const words = vocabulary(random);
  const { pick, text } = words;
  const start = Date.now() - YEAR_MS;
  const timeOf = (index: number, count: number) => start + Math.floor((index / count) * YEAR_MS);
  const runId = (index: number) => index.toString(36).padStart(8, '0');

  await withEngine(home, (engine) => engine.call('app.status', {}));
  const stored = withStore(home, (store) => {
    const stored = store.db.select().from(repos).all();
    insert(store, localItems, LARGE.items, (index) => ({
      repoId: stored[index % LARGE.repos]!.id,
      number: Math.floor(index / LARGE.repos) + 1,
      kind: 'issue' as const,
      state: 'open' as const,
      ...issueText(Math.floor(index / LARGE.repos) + 1, words, random),
      createdAt: timeOf(index, LARGE.items),
      updatedAt: timeOf(index, LARGE.items),
    }));
    store.write(() => store.db.update(repos).set({ cursor: null }).run());
    return stored;
  });
  await withEngine(home, async (engine) => {
    for (const { name } of stored) await engine.call('repos.sync', { repo: name });
    expect(await engine.call('items.list', {})).toHaveLength(LARGE.items);
  });

  withStore(home, (store) => {
    const issues = store.db
      .select({ itemId: items.id, repoId: items.repoId })
      .from(items)
      .orderBy(items.repoId, items.number)
      .all();
    const issueOfRun = Array.from({ length: LARGE.runs }, () => pick(issues));
    insert(store, runs, LARGE.runs, (index) => ({
      ...issueOfRun[index]!,
      id: runId(index),
      role: 'scanner' as const,
      backend: 'bench',
      authority: 'owner' as const,
      title: text(7),
      state: pick(['done', 'done', 'done', 'stopped', 'failed'] as const),
      step: 'finished' as const,
      why: text(6),
      branch: `skep/${runId(index)}`,
      sessionId: runId(index),
      createdAt: timeOf(index, LARGE.runs),
      endedAt: timeOf(index + 1, LARGE.runs),
    }));
    // What the engine has recorded so far would be newer than the year that follows it.
    store.write(() => store.db.delete(audit).run());
    insert(store, audit, LARGE.audit, (index) => {
      const run = Math.floor((index / LARGE.audit) * LARGE.runs);
      const actor = pick(['owner', 'skep', 'agent'] as const);
      return {
        ...issueOfRun[run]!,
        runId: runId(run),
        at: timeOf(index, LARGE.audit),
        actor,
        action: 'run.step',
        text: text(8),
      };
    });
    const modelOfRun = issueOfRun.map(() => pick(MODELS));
    insert(store, usage, LARGE.usage, (index) => {
      const run = Math.floor((index / LARGE.usage) * LARGE.runs);
      const { model, price } = modelOfRun[run]!;
      const [input, output, cacheRead, cacheWrite] = [2_000, 1_000, 60_000, 4_000].map((most) =>
        Math.floor(random() * most),
      ) as [number, number, number, number];
      return {
        runId: runId(run),
        key: String(index),
        at: timeOf(index, LARGE.usage),
        backend: 'bench',
        model,
        input,
        output,
        cacheRead,
        cacheWrite,
        cost: price && price * (input + 5 * output + 0.1 * cacheRead + 1.25 * cacheWrite),
      };
    });
    store.write(() => rollUpUsage(store));
    writeFlag(store, 'derived-with', null);
  });
  const isDerived = () => withStore(home, (store) => readFlag(store, 'derived-with') !== null);
  await withEngine(home, () => expect.poll(isDerived, PATIENCE).toBe(true));
  return home;
}
