import { sumBy } from 'es-toolkit';
import { ATTACHMENT_LIMITS as LIMITS, type Attachment } from '#contract/attachments.ts';
import { formatSize } from '../../../ui/words.ts';

const KIND_NAMES = { image: 'An image', pdf: 'A PDF', text: 'A text file' };

function kindOf({ type }: File): Attachment['kind'] {
  if (/^image\/(png|jpeg|webp|gif)$/.test(type)) return 'image';
  return type === 'application/pdf' ? 'pdf' : 'text';
}

/** An early word on why a file cannot join the others. The engine decides by the content. */
export async function refusalOf(file: File, others: File[]): Promise<string | null> {
  const kind = kindOf(file);
  if (others.length >= LIMITS.files) return `A run takes at most ${LIMITS.files} files.`;
  const start = await file
    .slice(0, 4096)
    .arrayBuffer()
    .catch(() => null);
  if (!start) return 'It cannot be read, or is a folder.';
  if (file.size === 0) return 'It is empty.';
  if (kind === 'text' && new Uint8Array(start).includes(0))
    return 'Only PNG, JPEG, WebP, GIF, PDF and text are taken.';
  if (file.size > LIMITS[kind])
    return `${KIND_NAMES[kind]} may be ${formatSize(LIMITS[kind])}, and this is ${formatSize(file.size)}.`;
  if (sumBy([...others, file], ({ size }) => size) > LIMITS.total)
    return `All files together may be ${formatSize(LIMITS.total)}.`;
  return null;
}

export function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve((reader.result as string).replace(/^[^,]*,/, ''));
    reader.onerror = (): void => reject(new Error(`${file.name} has changed or gone. Attach it again.`));
    reader.readAsDataURL(file);
  });
}
