import { expect, test } from 'vitest';
import { parseSettings } from '../../../engine/config/parse-settings.ts';
import { ROLE_DATA } from '../../../engine/contract/levels.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { startOwner } from '../accounts/owner.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

test.each([
  ['agents:\n  scaner: { model: big }', /line 2: agents.scaner: No role is named "scaner". Known: scanner/],
  ['agents:\n  defaults: { prompt: Hello }', /defaults.prompt: A prompt belongs to one role/],
  ['agents:\n  guide: { fallback: [codex, nope] }', /guide.fallback: No backend is named "nope"/],
  ['agents:\n  guide: { survey_cadence: 1d }', /guide.survey_cadence: Only scanner has this/],
  ['agents:\n  defaults: { cadence: 1d }', /defaults.cadence: A cadence belongs to one role/],
  ['agents:\n  supervisor: { backend: codex }', /supervisor: It is part of Skep itself/],
  ['backends:\n  codex: { kind: codex, gateway: nope }', /No gateway is named "nope". Known: none/],
  ['gateways:\n  mine: { kind: compatible }', /gateways.mine.url: .* needs an address/],
  ['repos:\n  - { name: a/b, path: /a, schedules: { nope: 1d } }', /No recipe is named "nope". Known: \w/],
])('%j is refused', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message);
});

test('a prompt can be edited and reset, and the default is never stored', async () => {
  const owner = await startOwner({ settings: '# Mine\nlevel: 3\n' });
  const role = 'scanner';
  const { prompt, defaultPrompt } = await owner.call('agents.settings', { role });
  expect(prompt).toBe(defaultPrompt);
  await owner.call('agents.save', { role, prompt, model: 'big' });
  expect(owner.yaml()).not.toContain('prompt');

  const edited = 'Be brief: "$(really)"\n\n  # and keep: this';
  await owner.call('agents.save', { role, prompt: edited });
  expect(await owner.call('agents.settings', { role })).toMatchObject({
    prompt: edited,
    model: 'big',
    defaultPrompt,
  });
  expect(owner.rows('agents')[0]).toMatchObject({ promptEdited: true, model: 'big' });
  await owner.call('agents.resetPrompt', { role });
  expect((await owner.call('agents.settings', { role })).prompt).toBe(defaultPrompt);

  await owner.call('agents.save', { role, fallback: ['codex', 'gemini'] });
  expect((await owner.call('agents.settings', { role })).fallback).toEqual(['codex', 'gemini']);

  const before = owner.yaml();
  await expect(owner.call('agents.save', { role, fallback: ['nope'] })).rejects.toThrow('No backend');
  await expect(owner.call('agents.save', { role, backend: 'nope' })).rejects.toThrow('No backend');
  await expect(owner.call('agents.add', { role: 'Scanner', prompt })).rejects.toThrow('taken');
  await expect(owner.call('agents.add', { role: 'defaults', prompt })).rejects.toThrow('taken');
  await expect(owner.call('agents.add', { role: 'mine', prompt: ' ' })).rejects.toThrow('needs a prompt');
  await expect(owner.call('agents.remove', { role })).rejects.toThrow('built in');
  await expect(owner.call('agents.pause', { role: 'constructor', paused: true })).rejects.toThrow('no role');
  expect(owner.yaml()).toBe(before);
  expect(before).toContain('# Mine');
});

test('each role has a prompt, and a row with its right and schedule', async () => {
  const repos = [
    { name: 'me/app', path: '/nowhere/app', surveys: ['quality', 'architect'] },
    { name: 'me/lib', path: '/nowhere/lib', surveys: ['guide'], level: 4 },
  ];
  const owner = await startOwner({ settings: { level: 3, repos, agents: { guide: { cadence: '1d' } } } });
  const rows = Object.fromEntries(owner.rows('agents').map((row) => [row.id, row]));
  expect(rows).toMatchObject({
    scanner: { right: 'advise', opensAt: null, schedule: 'On request. Its survey is not switched on' },
    quality: { right: 'held', schedule: 'Takes issues as they come. Surveys 1 repository every 2h' },
    guide: { schedule: 'Surveys 1 repository every 1d' },
    reviewer: { right: 'comment', schedule: 'Only on request, for now' },
    'sec-check': { right: null, opensAt: null },
    architect: { right: null, opensAt: 5, schedule: 'On request' },
    supervisor: { backend: null, model: null, schedule: 'Always' },
  });

  for (const role of Object.keys(ROLE_DATA).filter((name) => name !== 'supervisor'))
    expect((await owner.call('agents.settings', { role })).prompt).toContain('survey the repository');
  const role = 'supervisor';
  await expect(owner.call('runs.start', { repo: 'me/app', task: 'Look', role })).rejects.toThrow('no runs');
  await expect(owner.call('agents.pause', { role, paused: true })).rejects.toThrow('part of Skep');
});

test("a row follows a role of the owner's from paused to its last run", async () => {
  const script = `grep -q 'Mind the docs' "$SKEP_PROMPT_FILE"; ${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`;
  const { skep } = await localProject(script);
  const role = 'docs';
  const rowReaches = (state: string) =>
    until(state, async () =>
      (await skep.call('agents.list', {})).find((row) => row.id === role && row.state === state),
    );
  await skep.call('agents.add', { role, prompt: 'Mind the docs', about: 'Docs' });
  expect(await rowReaches('idle')).toMatchObject({
    builtIn: false,
    actedAt: null,
    lastRun: null,
    about: 'Docs',
  });

  await skep.call('agents.pause', { role, paused: true });
  const { run } = await skep.call('runs.start', { item: ISSUE, role });
  await until('its reason', async () => (await skep.run(run)).why.includes('paused'));
  expect(await rowReaches('paused')).toMatchObject({ queued: 1, claims: [ISSUE], runs: [] });
  await expect(skep.call('agents.remove', { role })).rejects.toThrow('live runs');

  await skep.call('agents.pause', { role, paused: false });
  await skep.agentWaits(run);
  expect(await rowReaches('working')).toMatchObject({
    now: `${ISSUE} The answer is wrong`,
    runs: [{ id: run, pulse: { tokens: null } }],
  });
  expect((await skep.call('agents.list', {}))[0]).toMatchObject({ id: 'scanner', state: 'idle', claims: [] });

  skep.release(run);
  const { endedAt } = await skep.runReaches(run, 'done');
  expect(await rowReaches('idle')).toMatchObject({
    claims: [],
    actedAt: endedAt,
    lastRun: { id: run, state: 'done' },
  });
  await skep.call('agents.remove', { role });
  expect(await skep.call('agents.list', {})).toHaveLength(Object.keys(ROLE_DATA).length);
});
