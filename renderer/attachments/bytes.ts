import type { Attachment } from '../../shared/attachments';
import { call } from '../bridge';

/** The very bytes that the decision is bound to, or it throws. */
export async function bytesOf({ sha256, name, bytes: size }: Attachment, signal: AbortSignal) {
  const bytes = new Uint8Array(size);
  for (let from = 0; from < size;) {
    signal.throwIfAborted();
    const slice = await call('readAttachment', { sha256, name, from });
    bytes.set(slice.subarray(0, size - from), from);
    from += slice.length || size;
  }
  const digest = [...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))];
  if (digest.map((byte) => byte.toString(16).padStart(2, '0')).join('') !== sha256)
    throw new Error('its copy has changed since it was attached');
  return bytes;
}

/** An address that lasts until the signal ends. */
export function addressOf(content: BlobPart, type: string, signal: AbortSignal): string {
  signal.throwIfAborted();
  const url = URL.createObjectURL(new Blob([content], { type }));
  signal.addEventListener('abort', () => URL.revokeObjectURL(url));
  return url;
}
