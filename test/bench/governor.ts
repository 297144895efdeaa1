// How soon the governor starts an agent when there is work, and what it spends when there is none.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { stringify } from 'yaml';
import { homeAt } from '../../engine/config/home.ts';
import type { RunRow } from '../../engine/contract/runs.ts';
import { startEngine } from '../../engine/engine.ts';
import type { Engine } from '../../engine/host.ts';
import { totalOf } from '../../engine/ledger/usage-records.ts';
import { cliBinFolder } from '../support/agent-clis.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { claudeDialect } from '../support/model-server/anthropic.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { shellAgent, until } from '../support/skep.ts';
import { percentile, type Figure } from './report.ts';
import { call, opened, skepOn } from './subjects.ts';

const REPO = 'bench/small';
const DISPATCHES = 20;
const HOUR_MS = 60 * 60_000;

function homeWith(settings: object, repo: object = {}): string {
  const home = temporaryFolder();
  const repos = [{ name: REPO, path: createRepository().path, ...repo }];
  writeFileSync(homeAt(home).settingsFile, stringify({ repos, ...settings }));
  return home;
}

export async function dispatchFigures(settleMs: number): Promise<Figure[]> {
  const home = homeWith({ level: 5, ...shellAgent(': > "$TMPDIR/started"; exec sleep 600') });
  const [first, ...later] = await opened(skepOn(home), async ({ page }) => {
    await delay(settleMs);
    const times: number[] = [];
    while (times.length <= DISPATCHES) {
      const askedAt = Date.now();
      const { item } = await call(page, 'items.create', { repo: REPO, title: `Thing ${times.length}` });
      const { id } = await until('a run', async () =>
        (await call(page, 'runs.list', {})).find((run: RunRow) => run.item === item),
      );
      const started = join(homeAt(home).runs, id, 'work', 'tmp', 'started');
      await until('its agent', () => existsSync(started));
      times.push(statSync(started).mtimeMs - askedAt);
      await call(page, 'runs.stop', { run: id });
      await until('its workspace to go', () => !existsSync(started));
    }
    return times;
  });
  const dispatch = { unit: 'ms', target: { most: 1000 } };
  return [
    { ...dispatch, measure: 'Issue stored to agent started, the first', skep: first! },
    { ...dispatch, measure: 'Issue stored to agent started, p95', skep: percentile(later, 95) },
  ];
}

export async function zeroTokenFigures(): Promise<Figure[]> {
  const claude = cliBinFolder('claude');
  if (!claude) return [];
  const model = await startModelServer(claudeDialect, [{ say: 'Nothing to report.' }]);
  const homeRoot = homeWith(
    {
      level: 6,
      gateways: { scripted: { url: model.url, key_env: 'GATEWAY_KEY' } },
      backends: { claude: { kind: 'claude', gateway: 'scripted', model: 'claude-sonnet-4-6' } },
    },
    { surveys: ['scanner'], registries: false },
  );
  const PATH = [claude, process.env.PATH].join(delimiter);
  const env = { PATH, TERM: 'dumb', HOME: temporaryFolder(), GATEWAY_KEY: 'dummy-gateway-key' };
  const served = () => totalOf(model.totals());

  async function atHour(hour: number, use: (engine: Engine) => Promise<unknown>) {
    const engine = await startEngine({ homeRoot, env, now: () => Date.now() + hour * HOUR_MS, notify() {} });
    await use(engine).finally(() => engine.close());
  }
  /** The survey that was due has been made or skipped, and nothing is at work. */
  const comesToRest = (engine: Engine) =>
    until('the governor to rest', async () => {
      const { waits, slots } = await engine.call('governor.status', {});
      return slots.used === 0 && waits.some(({ why }) => why.includes('next survey'));
    });

  try {
    await atHour(0, comesToRest);
    const before = served();
    for (let hour = 1; hour <= 24; hour++) await atHour(hour, comesToRest);
    const spent = served() - before;
    // A Skep that could not start an agent would spend nothing too.
    await atHour(25, async (engine) => {
      await engine.call('items.create', { repo: REPO, title: 'A crash' });
      await until('work to use the model', () => served() > before + spent);
    });
    return [{ measure: 'Spent in a day with no work', unit: 'tokens', skep: spent, target: { most: 0 } }];
  } finally {
    await model.close();
  }
}
