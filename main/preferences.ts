// Settings, the API key, and which back end they add up to.
import { net } from 'electron';
import fs from 'node:fs';
import type { Backend } from '../adapters/backend';
import { findKeySource, findPayer } from '../adapters/payers';
import { backendFor } from '../adapters/registry';
import type { Problem } from '../shared/card';
import { addKnownSecret } from '../shared/known-secrets';
import { BOTH_CAN_PAY, type Payer } from '../shared/payer';
import type { Settings } from '../shared/settings';
import { hasSavedKey, keyFile, loadSettings, type LoadedSettings } from '../state/settings-file';
import { removeFile, writeAtomic } from '../state/write';
import { adoptLoginEnvironment, environmentKey } from '../system/environment';
import { decrypt, encrypt } from './shell/keyring';

async function storeKey(key: string): Promise<boolean> {
  const bytes = await encrypt(key);
  if (bytes) writeAtomic(keyFile(), bytes);
  return bytes !== null;
}

export class Preferences {
  /** Null until someone needs to know: finding out starts a program. */
  payer: Payer | null = null;
  keySource = findKeySource();
  readonly #onChange: () => void;
  #loaded: LoadedSettings;
  #checking: Promise<Payer> | null = null;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#loaded = loadSettings();
  }

  get settings(): Settings {
    return this.#loaded.settings;
  }

  get problem(): Problem | null {
    const { problem, newer } = this.#loaded;
    const text = `${problem} What could not be read is ignored.`;
    return problem ? { id: 'settings', text, ...(!newer && { action: 'repair' }) } : null;
  }

  /** Reads the file again, after a save or a hand edit. */
  reload(): void {
    const before = this.settings;
    this.#loaded = loadSettings(before);
    const payerChanged = before.backend !== this.settings.backend || before.claudePath !== this.settings.claudePath;
    if (payerChanged) void this.refreshPayer();
    this.#onChange();
  }

  /** An empty key removes the saved one. */
  async saveKey(key: string): Promise<void> {
    if (!key) removeFile(keyFile());
    else if (!(await storeKey(key)))
      throw new Error(
        'This desktop has no keyring to encrypt the key with, so it was not saved. Set ANTHROPIC_API_KEY instead.',
      );
    await this.refreshPayer();
  }

  async apiKey(): Promise<string | null> {
    if (!hasSavedKey()) return environmentKey();
    const { text: key, outdated } = await fs.promises
      .readFile(keyFile())
      .then(decrypt)
      .catch(() => {
        throw new Error(
          'The saved API key cannot be decrypted. Unlock your keyring, or save the key again in Settings.',
        );
      });
    addKnownSecret(key);
    if (outdated) await storeKey(key);
    return key;
  }

  refreshPayer(): Promise<Payer> {
    this.keySource = findKeySource();
    const checking = adoptLoginEnvironment()
      .then(() => findPayer(this.settings))
      .then((payer) => {
        if (this.#checking === checking) this.payer = payer;
        this.#onChange();
        return payer;
      });
    return (this.#checking = checking);
  }

  knownPayer(): Promise<Payer> {
    return this.#checking ?? this.refreshPayer();
  }

  async backend(): Promise<Backend> {
    let payer = await this.knownPayer();
    if (payer.kind === 'none') payer = await this.refreshPayer();
    if (payer.kind === 'none') throw new Error(payer.help);
    if (payer.kind === 'ask') throw new Error(`${BOTH_CAN_PAY} Retry, and choose who pays.`);
    // Chromium's network stack follows the system's proxy and certificates, which Node's does not.
    return backendFor(payer.backend, this.settings, { apiKey: () => this.apiKey(), fetch: net.fetch });
  }
}
