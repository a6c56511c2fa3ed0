// Tells the app what this session is doing. It writes after the hook has answered, and only when that changes.
import fs from 'node:fs';
import path from 'node:path';
import type { SessionEvent, SessionProtocol } from '../../adapters/session';
import { lastWords } from '../../shared/halt';
import { SESSION_FORMAT, type OrdinarySession } from '../../shared/sessions';
import { clip, oneLine } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import { StateFolder } from '../../state/folder';
import { writePrivate } from '../../state/private-file';
import { processRef } from '../../state/processes';
import { projectOf } from '../../state/project';
import { logError } from '../../system/log';

const LOOK_MS = 250;
const TITLE_CHARS = 120;

type Standing = Pick<OrdinarySession, 'state' | 'why'>;

const WORKING: Standing = { state: 'working', why: '' };
const IDLE: Standing = { state: 'idle', why: '' };

export class SessionReporter {
  readonly #locate: () => StateFolder;
  readonly #protocol: SessionProtocol;
  #known = { caller: '', cwd: '', title: '' };
  #standing = IDLE;
  #written: { file: string; text: string } | null = null;
  #dialogTimer: NodeJS.Timeout | undefined;

  constructor(locate: () => StateFolder, protocol: SessionProtocol) {
    this.#locate = locate;
    this.#protocol = protocol;
    process.once('exit', () => this.#written && fs.rmSync(this.#written.file, { force: true }));
  }

  /** `relayed`: a supervised agent's card shows this event. */
  follow(event: SessionEvent, relayed: boolean): void {
    const { kind, mainCaller: caller, halt } = event;
    const known = caller === this.#known.caller ? this.#known : { caller, cwd: event.cwd, title: '' };
    const title = event.title || known.title || (kind === 'turn-began' ? event.text : '');
    this.#known = { caller, cwd: known.cwd || event.cwd, title: clip(oneLine(title.slice(0, 1000)), TITLE_CHARS) };
    if (kind === 'permission' && !relayed) return this.#followDialog(event);
    if (event.caller !== caller) return;
    if (kind === 'session-ended') this.#known = { ...this.#known, title: '' };
    if (kind === 'before-call' && this.#dialogTimer) return;
    this.#endDialog();
    if (halt === 'error' || halt === 'limit' || halt === 'question')
      this.#report({ state: 'needs-you', why: lastWords(event.text) });
    else this.#report(halt ? IDLE : WORKING);
  }

  /** No event tells of a request that was allowed, so we look for the dialog to go. */
  #followDialog(event: SessionEvent): void {
    const asking: Standing = { state: 'needs-you', why: describeCall(event.call) };
    const look = (): void => {
      const showing = this.#protocol.showsDialog();
      if (showing !== true) this.#endDialog();
      this.#report(showing === false ? WORKING : asking);
    };
    this.#endDialog();
    this.#dialogTimer = setInterval(look, LOOK_MS).unref();
  }

  #endDialog(): void {
    clearInterval(this.#dialogTimer);
    this.#dialogTimer = undefined;
  }

  #report(standing: Standing): void {
    this.#standing = standing;
    // A timer, so that the hook's answer leaves first.
    setTimeout(() => this.#write(), 1);
  }

  #write(): void {
    const { caller, cwd, title } = this.#known;
    const text = JSON.stringify([this.#known, this.#standing]);
    if (text === this.#written?.text) return;
    try {
      const dir = this.#locate().dir('sessions');
      // Only the app or a supervised agent makes a state folder.
      if (!fs.existsSync(dir)) return;
      const file = path.join(dir, `${process.pid}.json`);
      const session = { process: processRef(), caller, project: projectOf(cwd), title, since: Date.now() };
      writePrivate(file, SESSION_FORMAT, { ...session, ...this.#standing }, { flush: false });
      this.#written = { file, text };
    } catch (error) {
      logError(error);
    }
  }
}
