// One running program, and the protocol's connection to it.
import {
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type InitializeResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from '@agentclientprotocol/sdk';
import { PassThrough, Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { version } from '../../package.json';
import { clip, duration, messageOf, oneLine } from '../../shared/text';
import { isObject } from '../../shared/validation';
import { childEnvironment } from '../../system/environment';
import type { Program } from '../../system/processes/execute';
import type { Guarded } from '../../system/processes/guarded';
import { ProgramFailure } from '../conversation';
import { findInstalled, notFound, type Preset, type Purpose } from './presets';

const START_MS = 90_000;
/** A banner is harmless, so other text counts against a program only when no answer follows it. */
const AFTER_OTHER_TEXT_MS = 5000;
const EXIT_MS = 2000;
const AUTH_REQUIRED = -32000;
const SIGNED_OUT = /\b401\b|unauthori[sz]ed|authenticat|api[ _-]?key|not (logged|signed) in/i;
const AT_LIMIT = /\b429\b|(usage|rate)[ _-]?limit|quota|resource_exhausted/i;

export interface LinkOrder {
  preset: Preset;
  purpose: Purpose;
  model: string | undefined;
  start(program: Program, env: NodeJS.ProcessEnv): Guarded;
  onUpdate(notification: SessionNotification): void;
  onPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse>;
}

const isOlder = (found: string, oldest: string): boolean => found.localeCompare(oldest, 'en', { numeric: true }) < 0;

/** Node prints the place of a crash first and its own version last, so the cause lies between. */
const causeIn = (stderr: string): string => clip(oneLine(/^.*error.*$/im.exec(stderr)?.[0] ?? stderr.slice(-300)), 300);

export class Link {
  readonly preset: Preset;
  /** Rejects when the program has ended. */
  readonly failed: Promise<never>;
  readonly #process: Guarded;
  readonly #agent: ClientContext;
  /** Resolves to its first output, if that is not the protocol. */
  readonly #otherText: Promise<string>;
  #printed = '';
  #began = false;

  constructor({ preset, purpose, model, start, onUpdate, onPermission }: LinkOrder) {
    this.preset = preset;
    const program = findInstalled([...preset.command, ...(preset.args?.(model) ?? [])]);
    if (!program) throw new ProgramFailure(notFound(preset));
    const running = (this.#process = start(program, { ...childEnvironment(), ...preset.env?.(purpose) }));

    let stderr = '';
    running.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
    this.#otherText = new Promise((resolve) =>
      running.stdout.once('data', (chunk: Buffer) => {
        if (!/^\s*\{\s*"/.test(chunk.toString())) resolve((this.#printed = clip(oneLine(chunk.toString()), 200)));
      }),
    );
    this.failed = running.ended.then(
      (code) => Promise.reject(this.#exited(code, causeIn(stderr))),
      (error: unknown) => Promise.reject(this.#failure(`could not be started (${messageOf(error)})`, preset.install)),
    );
    this.failed.catch(() => {});
    const input = Readable.toWeb(running.stdout.pipe(new PassThrough())) as ReadableStream<Uint8Array>;
    this.#agent = client({ name: 'agenticos' })
      .onRequest('session/request_permission', ({ params }) => onPermission(params))
      .onNotification('session/update', ({ params }) => onUpdate(params))
      .connect(ndJsonStream(Writable.toWeb(running.stdin), input)).agent;
  }

  /** Rejects with a `ProgramFailure`. */
  async ask<T>(request: (agent: ClientContext) => Promise<T>): Promise<T> {
    try {
      return await Promise.race([request(this.#agent), this.failed]);
    } catch (error) {
      if (error instanceof ProgramFailure) throw error;
      if (error instanceof RequestError) throw this.#refused(error);
      // The pipe closes before the exit is known, and the exit says more.
      await Promise.race([this.failed, sleep(EXIT_MS)]);
      throw this.#failure(`broke off (${messageOf(error)})`, 'Try again');
    }
  }

  /** For the steps before the first turn, which need no model and so must not take long. */
  askSoon<T>(request: (agent: ClientContext) => Promise<T>): Promise<T> {
    const late = sleep(START_MS, null, { ref: false }).then(() =>
      Promise.reject(this.#failure(`did not answer in ${duration(START_MS)}`, `${this.preset.signIn}, and try again`)),
    );
    return Promise.race([this.ask(request), late]);
  }

  async initialize(): Promise<InitializeResponse> {
    const { oldest, install } = this.preset;
    const clientInfo = { name: 'agenticos', version };
    const garbled = this.#otherText
      .then(() => sleep(AFTER_OTHER_TEXT_MS, null, { ref: false }))
      .then(() => Promise.reject(this.#notTheProtocol()));
    const hello = await Promise.race([
      this.askSoon<InitializeResponse>((agent) =>
        agent.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientInfo }),
      ),
      garbled,
    ]);
    if (hello?.protocolVersion !== PROTOCOL_VERSION)
      throw this.#failure(`speaks version ${hello?.protocolVersion} of the protocol, not ${PROTOCOL_VERSION}`, install);
    const found = hello.agentInfo?.version ?? '0';
    if (oldest && isOlder(found, oldest))
      throw this.#failure(`${found} is too old: gates need ${oldest} or later`, install);
    this.#began = true;
    return hello;
  }

  stop(): Promise<unknown> {
    this.#process.stop();
    return this.failed.catch(() => {});
  }

  #failure(what: string, fix: string, kind?: ProgramFailure['kind']): ProgramFailure {
    return new ProgramFailure(`${this.preset.name} ${what}. ${fix}.`, kind);
  }

  #notTheProtocol(): ProgramFailure {
    return this.#failure(`printed "${this.#printed}", which is not the Agent Client Protocol`, this.preset.install);
  }

  #exited(code: number | null, cause: string): ProgramFailure {
    if (!this.#began && this.#printed && !cause) return this.#notTheProtocol();
    const what = `${code === null ? 'was killed' : `exited with code ${code}`}${cause && ` (${cause})`}`;
    if (this.#began) return this.#failure(what, 'Continue it, and it goes on from there');
    return this.#failure(what, SIGNED_OUT.test(cause) ? this.preset.signIn : this.preset.install);
  }

  #refused({ code, message, data }: RequestError): ProgramFailure {
    const more = isObject(data) ? (data.details ?? data.message) : data;
    const cause = clip(oneLine(typeof more === 'string' && !message.includes(more) ? more : message), 300);
    const words = `${code} ${cause}`;
    if (AT_LIMIT.test(words)) return this.#failure(`reached a limit (${cause})`, 'Resume when it lifts', 'limit');
    if (code === AUTH_REQUIRED || SIGNED_OUT.test(words))
      return this.#failure(`is signed out, or its login was refused (${cause})`, this.preset.signIn);
    return this.#failure(`reported an error (${cause})`, `Check its model and login in a terminal, and try again`);
  }
}
