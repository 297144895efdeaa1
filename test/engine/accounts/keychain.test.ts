import { describe, expect, test } from 'vitest';
import { createKeychain } from '../../../main/keychain.ts';

/** Stand-ins for safeStorage, which only the desktop tests can load. A null tag means that there is no key. */
function electron41(tag: string | null) {
  return {
    isEncryptionAvailable: () => tag !== null,
    encryptString(text: string) {
      if (tag === null) throw new Error('Encryption is not available.');
      return Buffer.from(tag + text);
    },
    decryptString(data: Buffer) {
      if (data.toString('utf8', 0, 3) !== tag) throw new Error('Error while decrypting the ciphertext.');
      return data.toString('utf8', 3);
    },
  };
}

function electron46(tag: string | null) {
  const keys = electron41(tag);
  return {
    isAsyncEncryptionAvailable: async () => true,
    encryptStringAsync: async (text: string) => keys.encryptString(text),
    decryptStringAsync: async (data: Buffer) => ({
      result: keys.decryptString(data),
      shouldReEncrypt: false,
    }),
  };
}

describe.each([
  ['41', electron41],
  ['46', electron46],
])('the keychain on Electron %s', (_version, storage) => {
  test.each([
    ['linux', 'v11', true],
    ['linux', 'v12', true],
    ['linux', 'v10', false],
    ['linux', null, false],
    ['darwin', 'v10', true],
    ['win32', 'v10', true],
  ] as const)('on %s with the key %s, available is %s', async (platform, tag, expected) => {
    expect(await createKeychain(storage(tag), platform).isAvailable()).toBe(expected);
  });

  test('opens what it sealed, and rejects what another key sealed', async () => {
    const keychain = createKeychain(storage('v11'), 'linux');
    expect(await keychain.decrypt(await keychain.encrypt('sécret'))).toBe('sécret');
    await expect(keychain.decrypt(Buffer.from('v12other'))).rejects.toThrow('decrypting');
  });
});
