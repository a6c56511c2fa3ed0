// What a reviewer gets of a gate's attachments.
import { imageDimensionsFromData } from 'image-dimensions';
import type { Image } from '../../adapters/backend';
import type { Attachment, Files } from '../../shared/attachments';
import { megabytes } from '../../shared/limits';
import { attachedImages } from '../../state/attachments/read';
import type { StateFolder } from '../../state/folder';

// One image past what a model takes would fail the whole request.
const TYPES = /^image\/(png|jpeg|gif|webp)$/;
const MOST_IMAGES = 20;
const IMAGE_BYTES = 3.5 * 1024 * 1024;
const ALL_IMAGE_BYTES = 15 * 1024 * 1024;
const SIDE_PIXELS = 8000;

export interface Pictures {
  images: (Image & { name: string })[];
  /** The pictures, films and PDFs that it cannot be shown, each with the cause. */
  unseen: string[];
}

function whyNot({ mediaType, bytes }: Attachment, taken: Pictures['images']): string | null {
  if (!TYPES.test(mediaType ?? '')) return 'not a PNG, JPEG, GIF or WebP';
  if (bytes > IMAGE_BYTES) return `over ${megabytes(IMAGE_BYTES)}`;
  const total = taken.reduce((sum, image) => sum + image.bytes.length, bytes);
  return taken.length >= MOST_IMAGES || total > ALL_IMAGE_BYTES ? 'too many images' : null;
}

export async function picturesOf(folder: StateFolder, { attached }: Files): Promise<Pictures> {
  const pictures: Pictures = { images: [], unseen: [] };
  for (const file of attached) {
    if (!file.mediaType || /^text|xml$/.test(file.mediaType)) continue;
    const why = whyNot(file, pictures.images);
    const [image] = why ? [] : await attachedImages(folder, { attached: [file], refused: [] });
    const { width = 0, height = 0 } = (image && imageDimensionsFromData(image.bytes)) ?? {};
    if (image && Math.max(width, height) <= SIDE_PIXELS) pictures.images.push(image);
    else pictures.unseen.push(`${file.name} (${why ?? `over ${SIDE_PIXELS} pixels long`})`);
  }
  return pictures;
}
