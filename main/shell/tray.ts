import { app, Menu, Tray } from 'electron';
import { hasFailed, isWorking, longestWaitingFirst, sessionsWaiting } from '../../shared/attention';
import type { Card } from '../../shared/card';
import type { AppState, Destination } from '../../shared/ipc';
import { NEED_WORDS } from '../../shared/supervision/needs';
import { clip, folderName, oneLine, plural } from '../../shared/text';
import { trayImage } from './icons';

const MENU_AGENTS = 12;

export interface TrayActions {
  toggle(): void;
  show(destination?: Destination): void;
  openLogs(): void;
}

export class StatusTray {
  readonly #tray = new Tray(trayImage('idle'));
  #actions: TrayActions | undefined;
  #menu: Menu | undefined;
  #drawn = '';

  serve(actions: TrayActions): void {
    this.#actions = actions;
    this.#tray.on('click', actions.toggle);
    // On macOS a context menu would take the left click too.
    if (process.platform === 'darwin') this.#tray.on('right-click', () => this.#tray.popUpContextMenu(this.#menu));
  }

  draw(cards: Card[], state: AppState): void {
    const problems = state.problems.length;
    const waiting = longestWaitingFirst(cards);
    const sessions = sessionsWaiting(state.sessions);
    const needs = waiting.length + sessions.length;
    const failed = cards.filter(hasFailed);
    const working = cards.filter(isWorking).length;
    const icon = needs
      ? `needs-${Math.min(10, needs)}`
      : failed.length || problems
        ? 'error'
        : working
          ? 'working'
          : 'idle';
    const counts = [
      needs && `${needs} ${needs === 1 ? 'needs' : 'need'} you`,
      failed.length && `${failed.length} failed`,
      problems && plural(problems, 'problem'),
      working && `${working} working`,
    ];
    const tip = `AgenticOS: ${counts.filter(Boolean).join(', ') || 'idle'}`;
    const listed = [
      ...[...waiting, ...failed].map((card) => ({
        agentId: card.id as string | undefined,
        text: `${card.id}: ${hasFailed(card) ? (card.error ?? 'has lost its process') : card.need && !card.gate ? NEED_WORDS[card.need.cause].says : card.stageLabel}`,
      })),
      ...sessions.map(({ project, why }) => ({ agentId: undefined, text: `${folderName(project)}: ${why}` })),
    ]
      .slice(0, MENU_AGENTS)
      // A menu reads & as a mnemonic.
      .map(({ agentId, text }) => ({ agentId, label: clip(oneLine(text), 60).replaceAll('&', '&&') }));
    const drawn = JSON.stringify([icon, tip, listed]);
    if (drawn === this.#drawn || !this.#actions) return;
    this.#drawn = drawn;

    const { show, openLogs } = this.#actions;
    this.#tray.setImage(trayImage(icon));
    this.#tray.setToolTip(tip);
    this.#menu = Menu.buildFromTemplate([
      ...listed.map(({ agentId, label }) => ({ label, click: () => show({ view: 'agents', agentId }) })),
      ...(listed.length ? [] : [{ label: 'No agent is waiting', enabled: false }]),
      { type: 'separator' },
      { label: 'New task…', click: () => show({ view: 'agents', newTask: true }) },
      { label: 'Open AgenticOS', click: () => show() },
      { label: 'Settings', click: () => show({ view: 'settings' }) },
      { label: 'Open logs', click: openLogs },
      { type: 'separator' },
      { label: 'Quit AgenticOS', click: () => app.quit() },
    ]);
    if (process.platform === 'darwin') this.#tray.setTitle(needs ? String(needs) : '');
    else this.#tray.setContextMenu(this.#menu);
  }
}
