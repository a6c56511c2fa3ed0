// Settings, the API key, and which back end they add up to.
import { net, safeStorage } from 'electron';
import fs from 'node:fs';
import type { Backend } from '../adapters/backend';
import { findKeySource, findPayer } from '../adapters/payers';
import { backendFor } from '../adapters/registry';
import { addKnownSecret } from '../shared/known-secrets';
import { BOTH_CAN_PAY, type Payer } from '../shared/payer';
import type { Settings } from '../shared/settings';
import { hasSavedKey, keyFile, loadSettings, saveSettings } from '../state/settings-file';
import { writeAtomic } from '../state/write';
import { adoptLoginEnvironment, environmentKey } from '../system/environment';

export class Preferences {
  settings: Settings;
  problem: string | null;
  /** Null until someone needs to know: finding out starts a program. */
  payer: Payer | null = null;
  keySource = findKeySource();
  readonly #onChange: () => void;
  #checking: Promise<Payer> | null = null;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    const { settings, problem, newer } = loadSettings();
    this.settings = settings;
    this.problem =
      problem &&
      `${problem} Defaults stand in for what could not be read.${newer ? '' : ' Saving Settings keeps the file aside.'}`;
  }

  save(change: Partial<Settings>): void {
    const settings = saveSettings(change);
    const payerChanged = settings.backend !== this.settings.backend || settings.claudePath !== this.settings.claudePath;
    [this.settings, this.problem] = [settings, null];
    if (payerChanged) void this.refreshPayer();
    this.#onChange();
  }

  /** An empty key removes the saved one. */
  async saveKey(key: string): Promise<void> {
    if (!key) fs.rmSync(keyFile(), { force: true });
    else if (safeStorage.isEncryptionAvailable()) writeAtomic(keyFile(), safeStorage.encryptString(key));
    else
      throw new Error(
        'This desktop has no keyring to encrypt the key with, so it was not saved. Set ANTHROPIC_API_KEY instead.',
      );
    await this.refreshPayer();
  }

  apiKey(): string | null {
    if (!hasSavedKey()) return environmentKey();
    try {
      const key = safeStorage.decryptString(fs.readFileSync(keyFile()));
      addKnownSecret(key);
      return key;
    } catch {
      throw new Error('The saved API key cannot be decrypted. Unlock your keyring, or save the key again in Settings.');
    }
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
