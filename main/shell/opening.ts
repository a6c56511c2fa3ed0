// Hands files and links to the system.
import { shell } from 'electron';
import { logFile, logged } from '../../system/log';

export async function openPath(file: string): Promise<void> {
  if (await shell.openPath(file)) shell.showItemInFolder(file);
}

/** For an agent's file, which is never opened: that could run it. */
export const showInFolder = (file: string): void => shell.showItemInFolder(file);

export async function openLogs(): Promise<void> {
  // There may be no file yet.
  await logged('The log was opened.');
  await openPath(logFile());
}

export async function openLink(address: string): Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') throw new Error('Only http and https links are opened.');
  await shell.openExternal(url.href);
}
