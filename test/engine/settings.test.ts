import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseSettings } from '../../engine/config/parse-settings.ts';
import { setSetting, SettingsFile } from '../../engine/config/settings-file.ts';
import { plant, scratchFolder, until } from '../support/processes.ts';

const EXAMPLE = `level: 5 # for now
forges:
  home: { kind: gitea, url: "http://127.0.0.1:3000", token_env: GITEA_TOKEN, poll: 2s }
repos:
  - { name: acme/api, forge: home, verify: npm test }
backends:
  mine: { kind: command, command: [my-agent, --fast] }
agents:
  defaults: { backend: mine }
limits: { agents: 2 }
`;

function open(text: string | null, path = join(scratchFolder(), 'skep.yaml')) {
  if (text !== null) plant(path, text);
  const file = new SettingsFile(path);
  onTestFinished(() => file.close());
  return file;
}

test('the defaults are level 2, two agents and confinement', () => {
  for (const text of ['', '# nothing yet\n', 'repos:\nlimits:\n']) {
    expect(parseSettings(text)).toMatchObject({
      level: 2,
      limits: { agents: 2 },
      confinement: 'on',
      repos: [],
    });
  }
});

test('a file as Windows saves it reads the same', () => {
  expect(parseSettings(`\ufeff${EXAMPLE.replaceAll('\n', '\r\n')}`)).toEqual(parseSettings(EXAMPLE));
  expect(parseSettings(EXAMPLE).forges.home).toMatchObject({ poll: 2000, url: 'http://127.0.0.1:3000' });
});

test.each([
  ['level: 5', 'level: 9', 'line 1: level'],
  ['limits: { agents', 'limits: { agnets', 'line 10: limits.agnets: Skep has no such setting'],
  ['poll: 2s', 'poll: 2', 'line 3: forges.home.poll: Expected a duration with its unit'],
  ['url: "http://', 'url: "', 'line 3: forges.home.url: Expected an address'],
  ['url: "http://', 'url: "http://me:secret@', 'Keep credentials out of the address'],
  ['forge: home', 'forge: work', 'line 5: repos.0.forge: No forge is named "work". Known: home, local'],
  ['name: acme/api', 'name: ../api', 'line 5: repos.0.name: Expected owner/name'],
  ['backend: mine', 'backend: theirs', 'line 9: agents.defaults.backend: No backend is named "theirs"'],
  ['--fast]', '--fast], pass_env: [GITEA_TOKEN]', 'GITEA_TOKEN is a forge token'],
  ['  - {', '\t- {', 'line 5'],
  ['limits:', 'level: 6\nlimits:', /line 10: .*keys must be unique/],
])('%j changed to %j is refused with its line and cause', (from, to, message) => {
  expect(() => parseSettings(EXAMPLE.replace(from, to))).toThrow(message);
});

test('an edit keeps comments, and an invalid one is not written', () => {
  const file = open(EXAMPLE);
  file.edit((document) => setSetting(document, ['level'], 3));
  expect(file.current.level).toBe(3);
  expect(() => file.edit((document) => setSetting(document, ['limits', 'agents'], 0))).toThrow(
    'limits.agents',
  );
  expect(readFileSync(file.path, 'utf8')).toMatch(/^level: 3 # for now\n[^]*agents: 2/);
});

test.each([null, '# mine\n', 'repos:\n'])('a first repository can be added to %j', (text) => {
  const file = open(text);
  file.edit((document) => setSetting(document, ['repos', 0], { name: 'me/app', path: '~/app' }));
  expect(file.current.repos).toMatchObject([{ name: 'me/app', forge: 'local' }]);
  expect(readFileSync(file.path, 'utf8')).toContain(text?.trim() ?? 'repos');
});

test('a change to the file applies at once, and a bad one leaves the last good settings', async () => {
  const real = plant(join(scratchFolder(), 'dotfiles.yaml'), EXAMPLE);
  const link = join(scratchFolder(), 'skep.yaml');
  symlinkSync(real, link);
  const file = open(null, link);
  writeFileSync(real, 'level: seven\n');
  expect(await until(() => file.problem)).toContain('line 1: level');
  expect(file.current.level).toBe(5);
  expect(() => file.edit(() => {})).toThrow('Mend the settings file first');
  writeFileSync(real, 'level: 4\n');
  await until(() => file.current.level === 4 && file.problem === null);
  file.edit((document) => setSetting(document, ['level'], 1));
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});
