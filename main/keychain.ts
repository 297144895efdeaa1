import { safeStorage } from 'electron';
import type { Keychain } from '../engine/host.ts';

/** With these, Chromium encrypts with a password that is the same on every computer. */
const PRETENDING_BACKENDS = ['basic_text', 'unknown'];

/** Any of its methods may make the system prompt the owner, so none is called until a secret is needed. */
export const keychain: Keychain = {
  isAvailable: () =>
    !(
      process.platform === 'linux' && PRETENDING_BACKENDS.includes(safeStorage.getSelectedStorageBackend())
    ) && safeStorage.isEncryptionAvailable(),
  encrypt: (text) => safeStorage.encryptString(text),
  decrypt: (data) => safeStorage.decryptString(data),
};
