import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hostEntry, isListable, isOrdinaryName, listAllows } from '../../../engine/sandbox/host-names.ts';
import { isWindows, plant, serve } from '../../support/processes.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';
import { outsideWorld } from './outside-world.ts';

const get = (url: string) => `curl -sf --noproxy '' ${url}`;

describe.skipIf(isWindows)('a refused host', () => {
  test('shows on the run, and a click lets the running agent through; the loopback stays shut', async () => {
    const world = await outsideWorld();
    let localRequests = 0;
    const port = await serve((_, reply) => reply.end(String(++localRequests)));
    const local = [`localhost:${port}`, `127.0.0.1:${port}`];
    const script = `${local.map((host) => `${get(`http://${host}`)} || true`).join('; ')}
      until ${get('http://Files.Example.test./a')}; do sleep 0.1; done; ${COMMIT_FIX}`;
    const { skep } = await localProject(script, {
      env: world.env,
      repo: {
        setup: `${get('http://setup.example.test:8080')} || true`,
        verify: `${get('http://verify.example.test')} || true`,
        hosts: ['kept.example.test'],
      },
    });
    const file = join(skep.home, 'skep.yaml');
    skep.configure(readFileSync(file, 'utf8').replace('kept.example.test', '$& # for the docs'));
    const run = await skep.fix(ISSUE);
    const refused = async () => (await skep.call('runs.show', { run })).refusedHosts;
    await until('the refusal', async () => (await refused()).includes('files.example.test'));
    expect(await refused()).toEqual(['setup.example.test:8080', 'files.example.test']);
    for (const host of local)
      await expect(skep.call('runs.allowHost', { run, host })).rejects.toThrow(/Only a full domain name/);
    await expect(skep.call('runs.allowHost', { run, host: '*.example.test' })).rejects.toThrow(/not refused/);
    expect(world.reached).toEqual([]);

    await skep.call('runs.allowHost', { run, host: 'files.example.test' });
    await skep.call('runs.allowHost', { run, host: 'files.example.test' });
    await skep.runReaches(run, 'done');
    expect(await refused()).toEqual(['setup.example.test:8080', 'verify.example.test']);
    expect([world.reached.length, localRequests]).toEqual([1, 0]);
    expect(readFileSync(file, 'utf8')).toMatch(/kept.example.test # for the docs\n +- files.example.test\n/);
    const db = new Database(join(skep.home, 'skep.db'), { readonly: true });
    onTestFinished(() => void db.close());
    expect(db.prepare("select actor, text from audit where action = 'run.host-allowed'").all()).toEqual([
      { actor: 'owner', text: 'Allowed me/app to reach files.example.test.' },
    ]);
  });

  test('is what a registry becomes once they are switched off, and a flood of them is cut short', async () => {
    const world = await outsideWorld();
    const registry = get('http://npm.example.test');
    const script = `${registry}; ${WAIT_FOR_RELEASE}; ${registry} || true
      ${get('"http://flood[1-100].example.test"')} || true; ${COMMIT_FIX}`;
    const { skep } = await localProject(script, { env: world.env });
    plant(join(skep.ownerHome, '.npmrc'), 'registry=http://npm.example.test/');
    const run = await skep.fix(ISSUE);
    await skep.agentWaits(run);
    await expect(skep.call('repos.update', { repo: 'me/app', hosts: ['*.com'] })).rejects.toThrow(
      /a host such/,
    );
    await skep.call('repos.update', { repo: 'me/app', registries: false });
    expect(await skep.call('repos.options', { repo: 'me/app' })).toMatchObject({ registries: false });
    skep.release(run);
    await skep.runReaches(run, 'done');
    const { refusedHosts } = await skep.call('runs.show', { run });
    expect(world.reached).toEqual(['npm.example.test']);
    expect([refusedHosts.includes('npm.example.test'), refusedHosts.length]).toEqual([true, 30]);
  });
});

describe("a host's name", () => {
  test.each(['localhost.', 'db.LOCALHOST', '127.1', '0x7f.1', '2130706433', '::1', '[::ffff:7f00:1]', 'nas'])(
    '%s cannot be allowed by a click',
    (name) => expect(isOrdinaryName(hostEntry(name, 443)!)).toBe(false),
  );

  test.each(['*.example.test', 'a b.test', 'a.test/b', 'me@a.test', 'a..test', '', `${'a'.repeat(64)}.test`])(
    '%j is not stored',
    (name) => expect(hostEntry(name, 443)).toBeNull(),
  );

  test('that a click can allow is no address, and is then let through', async () => {
    const name = fc.oneof(fc.ipV4Extended(), fc.ipV6(), fc.domain(), fc.string());
    await fc.assert(
      fc.property(name, fc.integer({ min: 1, max: 65_535 }), (host, port) => {
        const entry = hostEntry(host, port);
        if (!entry || !isOrdinaryName(entry)) return;
        expect(isIP(new URL(`http://${entry}`).hostname)).toBe(0);
        expect([isListable(entry), listAllows([entry], entry)]).toEqual([true, true]);
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});
