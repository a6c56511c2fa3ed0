import { app } from 'electron';
import { WARM_MS } from '../../system/code-cache';

/**
 * Under a stream of updates V8 enlarges its heaps to many times what is alive in them, to collect less often.
 * This app stays open for weeks and keeps little, so its collections are short and the memory matters more.
 */
const SMALL_HEAP = '--optimize-for-size';

/** Call before the window is made. */
export function keepHeapsSmall(): void {
  // V8 refuses code that was cached under other flags, so this process first saves its own.
  setTimeout(() => process.getBuiltinModule('v8').setFlagsFromString(SMALL_HEAP), 2 * WARM_MS);
  // The switch reaches only processes that have yet to start.
  app.commandLine.appendSwitch('js-flags', `${SMALL_HEAP} ${app.commandLine.getSwitchValue('js-flags')}`.trim());
}
