import { app, BrowserWindow, nativeTheme, type WebContents } from 'electron';
import path from 'node:path';
import type { Destination, Push } from '../../shared/ipc';
import { PUSH_CHANNEL } from '../../shared/ipc-names';
import { log } from '../../system/log';
import { saveBounds, savedBounds } from './bounds';
import { iconFile } from './icons';
import { installMenu } from './menu';
import { PAGE_URL, servePage } from './page';

/** A click on the tray takes the focus away just before it arrives. */
const JUST_BLURRED_MS = 400;
const CRASH_LOOP_MS = 5000;

const background = (): string => (nativeTheme.shouldUseDarkColors ? '#16212F' : '#F3F5F8');

/** The one window. It is made when first shown, and closing it only hides it. */
export class MainWindow {
  quitting = false;
  onCrash = (_reason: string): void => {};
  #window: BrowserWindow | null = null;
  #subscribed = false;
  #destination: Destination | undefined;
  #blurredAt = -Infinity;

  get contents(): WebContents | null {
    return this.#window?.webContents ?? null;
  }

  get isFocused(): boolean {
    return Boolean(this.#window?.isFocused() && this.#window.isVisible());
  }

  show(destination?: Destination): void {
    const window = (this.#window ??= this.#create());
    if (window.isMinimized()) window.restore();
    window.show();
    // With no Dock icon, macOS does not bring the app forward by itself.
    if (process.platform === 'darwin') app.focus({ steal: true });
    if (!this.#subscribed) this.#destination = destination;
    else if (destination) this.push({ show: destination });
  }

  /** A window that is open behind others is raised, not hidden. */
  toggle(): void {
    const inFront = this.isFocused || performance.now() - this.#blurredAt < JUST_BLURRED_MS;
    if (this.#window?.isVisible() && !this.#window.isMinimized() && inFront) this.#hide(this.#window);
    else this.show();
  }

  followTheme(): void {
    this.#window?.setBackgroundColor(background());
  }

  subscribe(everything: Push): void {
    this.#subscribed = true;
    this.push({ ...everything, replace: true, show: this.#destination });
    this.#destination = undefined;
  }

  push(push: Push): void {
    if (this.#subscribed) this.contents?.send(PUSH_CHANNEL, push);
  }

  #hide(window: BrowserWindow): void {
    saveBounds(window);
    // Hiding a full-screen window leaves a black screen on macOS.
    if (window.isFullScreen()) window.once('leave-full-screen', () => window.hide()).setFullScreen(false);
    else window.hide();
  }

  #create(): BrowserWindow {
    const { maximized, ...bounds } = savedBounds();
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 480,
      minHeight: 400,
      title: 'AgenticOS',
      icon: iconFile('app.png'),
      backgroundColor: background(),
      autoHideMenuBar: true,
      webPreferences: {
        preload: path.join(__dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    servePage();
    const load = (): void =>
      void (window.isDestroyed() || window.loadURL(PAGE_URL).catch((error: unknown) => log(String(error))));
    load();
    if (maximized) window.maximize();
    installMenu();

    window.on('blur', () => (this.#blurredAt = performance.now()));
    window.on('close', (event) => {
      if (this.quitting) return saveBounds(window);
      event.preventDefault();
      this.#hide(window);
    });
    window.on('session-end', () => saveBounds(window));
    // Wayland may destroy the window even though its close was prevented.
    window.on('closed', () => ([this.#window, this.#subscribed] = [null, false]));

    let crashedAt = -Infinity;
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      this.#subscribed = false;
      if (this.quitting) return;
      this.onCrash(reason);
      setTimeout(load, performance.now() - crashedAt < CRASH_LOOP_MS ? CRASH_LOOP_MS : 0);
      crashedAt = performance.now();
    });
    return window;
  }
}
