// Gives the window the copies of attachments.
import fs from 'node:fs';
import type { CopyRef } from '../shared/attachments';
import type { Request } from '../shared/ipc';
import { existingCopy } from '../state/attachments/read';
import type { Basics } from './basics';

/** Small enough to cross to the window within a frame. */
const SLICE_BYTES = 1024 * 1024;

export const attachmentCommands = ({ folder }: Basics) => ({
  /** Empty past the end. The window checks the whole against its digest. */
  async readAttachment({ from, ...copy }: Request<'readAttachment'>): Promise<Uint8Array<ArrayBuffer>> {
    const handle = await fs.promises.open(existingCopy(folder, copy));
    try {
      const { buffer, bytesRead } = await handle.read(new Uint8Array(SLICE_BYTES), 0, SLICE_BYTES, from);
      return buffer.slice(0, bytesRead);
    } finally {
      await handle.close();
    }
  },
  attachmentFile: (copy: CopyRef): string => existingCopy(folder, copy),
});
