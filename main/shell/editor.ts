// Opens an agent's file for editing. The file itself is never handed to the system, which would run a script.
import { app, shell } from 'electron';
import { pathToFileURL } from 'node:url';

/** Editors that take a link of the form SCHEME://file/PATH:LINE. */
const SCHEMES = ['vscode', 'cursor', 'windsurf', 'zed', 'vscodium', 'vscode-insiders'];

export async function openInEditor(file: string, line: number): Promise<string> {
  const { host, pathname } = pathToFileURL(file);
  for (const scheme of SCHEMES) {
    const editor = app.getApplicationNameForProtocol(`${scheme}://`);
    if (!editor) continue;
    // With a line, even a workspace file is opened as text.
    await shell.openExternal(`${scheme}://file${host && `//${host}`}${pathname}:${line}`);
    return `Sent to ${editor.replace(/(-url-handler)?\.desktop$/, '')}.`;
  }
  shell.showItemInFolder(file);
  return 'VS Code, Cursor, Windsurf and Zed were not found, so the file is shown in its folder.';
}
