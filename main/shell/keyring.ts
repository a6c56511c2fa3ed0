// Text that only this user, on this machine, can read again.
import { safeStorage } from 'electron';

type Keyring = Pick<typeof safeStorage, 'isAsyncEncryptionAvailable' | 'encryptStringAsync' | 'decryptStringAsync'>;

/** All that the Electron has which scripts/electron-runtime.mjs takes when the pinned one cannot be downloaded. */
interface StandIn {
  isEncryptionAvailable(): boolean;
  encryptString(text: string): Buffer;
  decryptString(bytes: Buffer): string;
}

const adapted = (standIn: StandIn): Keyring => ({
  isAsyncEncryptionAvailable: async () => standIn.isEncryptionAvailable(),
  encryptStringAsync: async (text) => standIn.encryptString(text),
  decryptStringAsync: async (bytes) => ({ result: standIn.decryptString(bytes), shouldReEncrypt: false }),
});

const keyring = (): Keyring => ('encryptStringAsync' in safeStorage ? safeStorage : adapted(safeStorage));

/** Null if there is no keyring. Linux would then use a password that is the same for everyone. */
export async function encrypt(text: string): Promise<Buffer | null> {
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return null;
  return (await keyring().isAsyncEncryptionAvailable()) ? keyring().encryptStringAsync(text) : null;
}

/** `outdated`: the system's key has changed since, so it should be encrypted again. */
export async function decrypt(bytes: Buffer): Promise<{ text: string; outdated: boolean }> {
  const { result, shouldReEncrypt } = await keyring().decryptStringAsync(bytes);
  return { text: result, outdated: shouldReEncrypt };
}
