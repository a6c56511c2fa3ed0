// What kind of file some bytes are, and whether they are all there.
import { imageDimensionsFromData } from 'image-dimensions';
import path from 'node:path';
import { MERMAID, PDF, SVG } from '../../shared/attachments';
import { LIMITS } from '../../shared/limits';
import { decodeText } from '../read';

const HEAD_BYTES = 4096;
const [JPEG_SCAN, JPEG_END] = [Buffer.of(0xff, 0xda), Buffer.of(0xff, 0xd9)];
const PROMISES_A_KIND = /^\.(png|jpe?g|gif|webp|avif|svg|pdf|mp4|m4v|webm)$/;

/** Whether an MP4's boxes fill it, and one is the index without which it cannot be played. */
function isWholeMovie(bytes: Buffer): boolean {
  let [at, indexed] = [0, false];
  while (at + 8 <= bytes.length) {
    indexed ||= bytes.toString('latin1', at + 4, at + 8) === 'moov';
    const short = bytes.readUInt32BE(at);
    const size = short === 1 && at + 16 <= bytes.length ? Number(bytes.readBigUInt64BE(at + 8)) : short;
    at = size < 8 ? bytes.length : at + size;
  }
  return indexed && at <= bytes.length;
}

/** A file that was still being written, or was copied in part, lacks its ending. */
const IS_WHOLE: Record<string, (bytes: Buffer) => boolean> = {
  'image/png': (bytes) => bytes.lastIndexOf('IEND') > 0,
  // A thumbnail has an ending of its own, and a phone may put a film after the picture's.
  'image/jpeg': (bytes) => bytes.includes(JPEG_END, bytes.lastIndexOf(JPEG_SCAN)) || bytes.includes('ftyp'),
  'image/gif': (bytes) => bytes.subarray(-16).includes(';'),
  'image/webp': (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length,
  [SVG]: (bytes) => /<\/svg\s*>|<svg\b[^<]{0,4096}\/>\s*$/.test(decodeText(bytes)),
  [PDF]: (bytes) => bytes.subarray(-HEAD_BYTES).includes('%%EOF'),
  'video/mp4': isWholeMovie,
};

function imageType(bytes: Buffer): string | null {
  const image = imageDimensionsFromData(bytes);
  if (!image || image.type === 'heic') return null;
  if (image.width * image.height > LIMITS.imagePixels)
    throw new Error(
      `it is ${image.width} by ${image.height} pixels, and the limit is ${LIMITS.imagePixels / 1e6} million`,
    );
  return `image/${image.type}`;
}

function otherType(extension: string, bytes: Buffer): string | null {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  if (head.startsWith('%PDF-') || (extension === '.pdf' && head.includes('%PDF-'))) return PDF;
  if (/^.{4}ftyp(?!hei|mif|M4A)/s.test(head)) return 'video/mp4';
  if (head.startsWith('\x1A\x45\xDF\xA3')) return 'video/webm';
  if (extension === '.svg' && decodeText(bytes.subarray(0, HEAD_BYTES)).includes('<')) return SVG;
  return extension === '.mmd' || extension === '.mermaid' ? MERMAID : null;
}

/** The bytes decide, so a JPEG that is called .png is still shown. Null is any other kind. Throws if it is damaged. */
export function mediaTypeOf(name: string, bytes: Buffer): string | null {
  const extension = path.extname(name).toLowerCase();
  const type = imageType(bytes) ?? otherType(extension, bytes);
  if (!type && PROMISES_A_KIND.test(extension))
    throw new Error(
      `it is damaged: it is ${bytes.length ? `not a ${extension.slice(1).toUpperCase()} file` : 'empty'}`,
    );
  if (type && IS_WHOLE[type]?.(bytes) === false) throw new Error('it is damaged: its end is missing');
  return type;
}

/** Whether an output is a file to show, and not Markdown to read. UTF-16 text has zeros too, and begins with its mark. */
export function isAttachmentItself(name: string, bytes: Buffer): boolean {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const extension = path.extname(name).toLowerCase();
  if (PROMISES_A_KIND.test(extension) || /^\.(mmd|mermaid)$/.test(extension)) return true;
  if (/^(\x89PNG|\xFF\xD8\xFF|GIF8[79]a.*\0|%PDF-\d)/s.test(head)) return true;
  return !/^\.(md|txt)$/.test(extension) && head.includes('\0') && !/^(\xFF\xFE|\xFE\xFF)/.test(head);
}
