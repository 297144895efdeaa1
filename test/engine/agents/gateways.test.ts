import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testGateway } from '../../../engine/backends/gateway-test.ts';
import { addressOf } from '../../../engine/backends/gateways.ts';
import { createHome } from '../../../engine/config/home.ts';
import type { GatewayKind } from '../../../engine/contract/gateways.ts';
import { assembleServices, closeServices } from '../../../engine/services/assemble.ts';
import { withoutClis } from '../../support/codex-sign-in.ts';
import { listen, OPENAI_ROUTES, serve, startGateway } from '../../support/gateway.ts';
import { scratchFolder } from '../../support/processes.ts';
import { startOwner } from '../accounts/owner.ts';

const KEY = 'sk-dummy-gateway-key-0001';

async function during<Server extends { close(): Promise<void> }>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

const probe = (url: string, key: string | null = KEY, kind: GatewayKind = 'compatible') =>
  testGateway({ name: 'it', kind, url, key });

test('an address is the same however much of an endpoint was pasted', async () => {
  expect(addressOf({ kind: 'openrouter' })).toBe('https://openrouter.ai/api');
  const bases = fc.constantFrom('https://example.com', 'http://127.0.0.1:4000', 'https://example.com/api');
  const endings = fc.constantFrom('', '/v1', '/v1/messages', '/v1/chat/completions', '/v1/models');
  await fc.assert(
    fc.asyncProperty(
      bases,
      endings,
      fc.constantFrom('', '/', '//', '?a=b', '#c'),
      async (base, ending, rest) => {
        expect(addressOf({ kind: 'compatible', url: base + ending + rest })).toBe(base);
      },
    ),
    { seed: 1 },
  );
});

describe('the connection test', () => {
  test('finds protocols and models, and sends nothing that could be paid for', async () => {
    const gateway = await during(startGateway({ key: KEY }));
    expect(await probe(gateway.url)).toEqual({
      outcome: 'ok',
      detail: 'It speaks OpenAI Responses and OpenAI Chat Completions, and lists 2 models.',
      protocols: ['responses', 'chat'],
      models: ['big', 'small'],
    });
    expect(new Set(gateway.requests.map(({ body }) => body))).toEqual(new Set(['', '{}']));
  });

  test('takes an Ollama with no models for what it is', async () => {
    const { url } = await during(startGateway({ models: null, routes: [...OPENAI_ROUTES, '/v1/messages'] }));
    expect(await probe(url, null, 'ollama')).toMatchObject({ outcome: 'ok', models: [] });
  });

  test.each([
    ['vllm', {}],
    ['openrouter', { listsToAnyone: true }],
    ['compatible', { listsToAnyone: true }],
    ['litellm', { refusal: [400, { error: { type: 'no_db_connection' } }] as [number, object] }],
  ] as const)('knows a wrong key on %s', async (kind, options) => {
    const { url } = await during(startGateway({ key: KEY, ...options }));
    expect(await probe(url, 'sk-wrong', kind)).toMatchObject({ outcome: 'wrong-key', models: null });
    expect((await probe(url, null, kind)).detail).toContain('asks for a key');
    expect((await probe(url, KEY, kind)).outcome).toBe('ok');
  });

  test.each([
    [200, '<html>Hello</html>', 'incompatible'],
    [200, '{"ok":true}', 'incompatible'],
    [400, '{"error":"no"}', 'incompatible'],
    [404, 'Not found', 'incompatible'],
    [503, 'Down', 'unreachable'],
  ])('a server that answers everything with %i %s is %s', async (status, body, outcome) => {
    const { url } = await during(serve((_, response) => response.writeHead(status).end(body)));
    expect((await probe(url)).outcome).toBe(outcome);
  });

  test('follows no redirect', async () => {
    const elsewhere = await during(startGateway());
    const location = `${elsewhere.url}/v1/models`;
    const { url } = await during(serve((_, response) => response.writeHead(307, { location }).end()));
    expect(await probe(url)).toMatchObject({
      outcome: 'redirect',
      detail: expect.stringContaining(location),
    });
    expect(elsewhere.requests).toEqual([]);
  });

  test('tells a server with no TLS from one that has stopped', async () => {
    const { url, close } = await startGateway();
    expect(await probe(url.replace('http', 'https'))).toMatchObject({
      outcome: 'tls',
      detail: expect.stringContaining('http://'),
    });
    await close();
    expect(await probe(url)).toMatchObject({
      outcome: 'unreachable',
      detail: expect.stringContaining('nothing listens'),
    });
  });

  test('sends no key past a certificate that is not trusted', async ({ skip }) => {
    const pem = join(scratchFolder(), 'both.pem');
    const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=test`.split(' ');
    skip(!!spawnSync('openssl', [...request, '-keyout', pem, '-out', `${pem}.crt`]).error, 'needs openssl');
    let requests = 0;
    const tls = { key: readFileSync(pem), cert: readFileSync(`${pem}.crt`) };
    const server = createServer(tls, (_, response) => response.end(String(++requests)));
    const { url } = await during(listen(server, 'https'));
    expect(await probe(url)).toMatchObject({
      outcome: 'tls',
      detail: expect.stringContaining('SELF_SIGNED'),
    });
    expect(requests).toBe(0);
  });
});

describe('keys', () => {
  test('one in the keychain is in no file, goes only to its address, and is a known secret', async () => {
    const [first, second] = await Promise.all([during(startGateway({ key: KEY })), during(startGateway())]);
    const owner = await startOwner({ settings: { backends: withoutClis() } });
    await owner.call('gateways.add', { gateway: 'desk', kind: 'litellm', url: `${first.url}/v1/`, key: KEY });
    await owner.call('backends.configure', { backend: 'codex', gateway: 'desk', model: 'big' });
    expect(await owner.call('gateways.test', { gateway: 'desk' })).toMatchObject({
      outcome: 'ok',
      clis: ['Codex', 'OpenCode', expect.stringContaining('Copilot')],
    });
    expect(owner.rows('gateways')).toMatchObject([
      { url: first.url, hasStoredKey: true, usedBy: [{ id: 'codex' }] },
    ]);
    await expect(owner.call('gateways.remove', { gateway: 'desk' })).rejects.toThrow('used by Codex');

    await owner.call('gateways.test', { gateway: 'desk', draft: { kind: 'litellm', url: second.url } });
    await owner.call('settings.set', { path: ['gateways', 'desk', 'url'], value: second.url });
    await owner.call('gateways.test', { gateway: 'desk' });
    expect(new Set(second.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
    await owner.call('gateways.save', { gateway: 'desk', kind: 'litellm', url: first.url });
    await owner.close();

    const home = createHome(owner.home);
    for (const file of [home.settingsFile, home.database])
      expect(readFileSync(file).includes(KEY)).toBe(false);
    const env = { PATH: process.env.PATH, TERM: 'xterm', HOME: scratchFolder() };
    const services = assembleServices({ env, now: Date.now, keychain: owner.keychain }, home);
    onTestFinished(() => closeServices(services));
    expect(await services.knownSecrets()).toContain(KEY);
  });

  test('one in a variable is used, and removing a gateway forgets a stored one', async () => {
    const { url } = await during(startGateway({ key: KEY }));
    const owner = await startOwner({ env: { ROUTER: KEY } });
    const gateway = { gateway: 'router', kind: 'openrouter', url } as const;
    await owner.call('gateways.add', { ...gateway, key: KEY });
    await owner.call('gateways.remove', { gateway: 'router' });
    await owner.call('gateways.add', gateway);
    await expect(owner.call('gateways.test', { gateway: 'router' })).rejects.toThrow('needs a key');
    await owner.call('gateways.save', { ...gateway, keyEnv: 'UNSET' });
    await expect(owner.call('gateways.test', { gateway: 'router' })).rejects.toThrow('UNSET is not set');
    await owner.call('gateways.save', { ...gateway, keyEnv: 'ROUTER' });
    expect((await owner.call('gateways.test', { gateway: 'router' })).outcome).toBe('ok');
  });

  test('bad input and forge tokens are refused, and change nothing', async () => {
    const { url, requests } = await during(startGateway());
    const token = 'dummy-forge-token-0001';
    const owner = await startOwner({
      settings: {
        forges: { home: { kind: 'gitea', url, token_env: 'FORGE' } },
        gateways: { taken: { url } },
      },
      env: { FORGE: token, COPY: token },
    });
    const before = owner.yaml();
    for (const [change, message] of [
      [{ key: token }, 'forge token'],
      [{ key: 'ghp_dummy' }, 'forge token'],
      [{ keyEnv: 'FORGE' }, 'forge token'],
      [{ key: 'two words' }, 'spaces'],
      [{ keyEnv: KEY }, 'not its value'],
      [{ key: KEY, keyEnv: 'BOTH' }, 'either'],
      [{ url: undefined }, 'needs an address'],
      [{ url: 'ftp://127.0.0.1' }, 'http://'],
      [{ url: url.replace('//', '//me:secret@') }, 'credentials'],
      [{ gateway: 'taken' }, 'already'],
      [{ gateway: '../up' }, 'starts with a letter'],
    ] as const) {
      const adding = owner.call('gateways.add', { gateway: 'new', kind: 'compatible', url, ...change });
      await expect(adding).rejects.toThrow(message);
    }
    const draft = { kind: 'compatible', url, keyEnv: 'COPY' } as const;
    await expect(owner.call('gateways.test', { gateway: 'new', draft })).rejects.toThrow('forge token');
    owner.keychain.available = false;
    await expect(owner.call('gateways.add', { gateway: 'new', kind: 'vllm', url, key: KEY })).rejects.toThrow(
      'key_env',
    );
    expect(owner.yaml()).toBe(before);
    expect(requests).toEqual([]);
  });
});
