import { isUtf8 } from 'node:buffer';
import { PDF } from '../../shared/attachments';
import { decodeText } from '../read';

/** The part of an attachment in which to look for secrets: all of a text file, and nothing of any other. */
export function textIn(mediaType: string | null, bytes: Buffer): string {
  const isText = mediaType !== PDF && (isUtf8(bytes) || /^(fffe|feff)/.test(bytes.toString('hex', 0, 2)));
  return isText ? decodeText(bytes) : '';
}
