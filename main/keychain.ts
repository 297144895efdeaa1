import type { SafeStorage } from 'electron';
import type { Keychain } from '../engine/host.ts';

/** All that Electron 41 has. Electron 46 has only the asynchronous methods, which open what these sealed. */
interface SynchronousStorage {
  isEncryptionAvailable(): boolean;
  encryptString(text: string): Buffer;
  decryptString(data: Buffer): string;
}

type AsynchronousStorage = Pick<
  SafeStorage,
  'isAsyncEncryptionAvailable' | 'encryptStringAsync' | 'decryptStringAsync'
>;

/**
 * Chromium starts what it encrypts with the tag of the key's source: on Linux, v11 for the Secret Service or KWallet
 * and v12 for the secret portal. When those fail it uses v10, a password that is the same on every computer, while it
 * still calls encryption available and `getSelectedStorageBackend` still names the keyring.
 */
const LINUX_KEYRING_TAGS = ['v11', 'v12'];

function adapt(storage: AsynchronousStorage | SynchronousStorage): Keychain {
  if ('encryptStringAsync' in storage) {
    return {
      isAvailable: () => storage.isAsyncEncryptionAvailable(),
      encrypt: (text) => storage.encryptStringAsync(text),
      decrypt: async (data) => (await storage.decryptStringAsync(data)).result,
    };
  }
  return {
    isAvailable: () => Promise.try(() => storage.isEncryptionAvailable()),
    encrypt: (text) => Promise.try(() => storage.encryptString(text)),
    decrypt: (data) => Promise.try(() => storage.decryptString(data)),
  };
}

/** Any of its methods may make the system prompt the owner, so none is called until a secret is needed. */
export function createKeychain(
  storage: AsynchronousStorage | SynchronousStorage,
  platform: NodeJS.Platform = process.platform,
): Keychain {
  const system = adapt(storage);
  if (platform !== 'linux') return system;
  const usesKeyring = (): Promise<boolean> =>
    system.encrypt('probe').then(
      (sealed) => LINUX_KEYRING_TAGS.includes(sealed.toString('latin1', 0, 3)),
      () => false,
    );
  return { ...system, isAvailable: async () => (await system.isAvailable()) && usesKeyring() };
}
