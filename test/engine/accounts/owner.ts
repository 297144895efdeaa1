import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import type { ViewName, ViewRow } from '../../../engine/contract/index.ts';
import { startEngine } from '../../../engine/engine.ts';
import { scratchFolder } from '../../support/processes.ts';

/** Encrypts as safeStorage does, which only the desktop tests can load. */
export function memoryKeychain() {
  const keychain = {
    key: randomBytes(32),
    available: true,
    touches: 0,
    async isAvailable() {
      keychain.touches += 1;
      return keychain.available;
    },
    async encrypt(text: string) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', keychain.key, nonce);
      const body = Buffer.concat([cipher.update(text), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]);
    },
    async decrypt(data: Buffer) {
      const cipher = createDecipheriv('aes-256-gcm', keychain.key, data.subarray(0, 12));
      cipher.setAuthTag(data.subarray(12, 28));
      return Buffer.concat([cipher.update(data.subarray(28)), cipher.final()]).toString();
    },
  };
  return keychain;
}

export async function startOwner({
  settings = undefined as object | string | undefined,
  env = {},
  home = scratchFolder(),
  keychain = memoryKeychain(),
} = {}) {
  const file = join(home, 'skep.yaml');
  if (settings) writeFileSync(file, typeof settings === 'string' ? settings : stringify(settings));
  const engine = await startEngine({
    homeRoot: home,
    env: { PATH: process.env.PATH, TERM: 'xterm', HOME: scratchFolder(), ...env },
    now: Date.now,
    keychain,
    notify() {},
  });
  onTestFinished(() => engine.close());
  return {
    home,
    keychain,
    engine,
    call: engine.call.bind(engine),
    close: () => engine.close(),
    yaml: () => (existsSync(file) ? readFileSync(file, 'utf8') : ''),
    rows<Name extends ViewName>(name: Name) {
      let rows: unknown[] = [];
      engine.subscribe(name, {}, ({ changed }) => (rows = changed))();
      return rows as ViewRow<Name>[];
    },
  };
}
