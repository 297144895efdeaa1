import { range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { holdBackend } from '../../../engine/ledger/backend-holds.ts';
import { writeFlag } from '../../../engine/ledger/flags.ts';
import { updatePulse } from '../../../engine/ledger/pulses.ts';
import { updateRun } from '../../../engine/ledger/run-records.ts';
import { Desk, HOUR } from './simulation-desk.ts';

async function busyDesk(config = {}) {
  const desk = new Desk(
    {
      level: 6,
      repos: [{ name: 'acme/api', forge: 'home', surveys: ['guide'] }],
      limits: { agents: 1 },
      ...config,
    },
    { traced: true },
  );
  onTestFinished(() => desk.close());
  await desk.followRules();
  range(5).forEach(() => desk.addItem({ repoId: 1 }));
  await desk.settle();
  const runs = () => desk.governor.consider().state.runs;
  return { desk, runs, id: runs()[0]!.id };
}

test('a pass that follows a tool call writes nothing, and does not read the queue again', async () => {
  const { desk, id } = await busyDesk();
  desk.governor.pass();
  updatePulse(desk.ledger, id, { tool: 'Read' });
  desk.statements!.length = 0;
  desk.governor.pass();
  expect(desk.statements!.length).toBeGreaterThan(0);
  expect(desk.statements!.filter((text) => !text.startsWith('select') || text.includes('standings'))).toEqual(
    [],
  );
});

test('no query of a pass scans a table that grows with history', async () => {
  const { desk } = await busyDesk({ agents: { scanner: { cadence: '1h' } } });
  desk.restart();
  desk.statements!.length = 0;
  desk.governor.pass();
  const steps = [...desk.statements!].flatMap((text) =>
    desk.sqlite.prepare<[], { detail: string }>(`explain query plan ${text}`).all(),
  );
  const plans = steps.map(({ detail }) => detail);
  expect(plans.join()).toContain('standings_in_queue');
  expect(
    plans.filter((plan) =>
      /^SCAN (runs|items|standings|attempts|pulses|intents|usage|usage_hours)\b/.test(plan),
    ),
  ).toEqual([]);
});

test('what a failed transaction saw is forgotten', async () => {
  const { desk } = await busyDesk();
  const { store } = desk.ledger;
  const pause = () => {
    writeFlag(store, 'paused', 'yes');
    throw new Error(`Paused: ${desk.governor.consider().state.paused}`);
  };
  expect(() => store.write(pause)).toThrow('Paused: true');
  expect(desk.governor.consider().state.paused).toBe(false);
});

test('the time limit ends a run that has reported no usage', async () => {
  const { desk, id } = await busyDesk();
  updateRun(desk.ledger, id, { step: 'agent' });
  updatePulse(desk.ledger, id, { workedMs: HOUR });
  expect(desk.governor.pass().orders).toMatchObject([{ run: id, do: 'end' }]);
});

test('a failover passes over a backend that is not installed', async () => {
  const { desk, runs, id } = await busyDesk({ agents: { defaults: { fallback: ['codex', 'gemini'] } } });
  desk.missingBackends = ['codex'];
  holdBackend(desk.ledger, { backend: 'claude', cause: 'limit', until: desk.time + HOUR });
  updateRun(desk.ledger, id, { state: 'queued' });
  await desk.settle();
  expect(runs()).toMatchObject([{ id, state: 'working', backend: 'gemini' }]);
});
