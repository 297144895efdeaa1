import { ATTACHMENT_LIMITS } from '../contract/attachments.ts';
import { SkepError } from '../contract/errors.ts';
import { ForgeError, type ImageHost } from './forge.ts';
import { noAnswer } from './refusal.ts';

export interface Image {
  bytes: Buffer;
  mime: string;
  ext: string;
}

export const NOT_AN_UPLOAD = 'It is not an upload to this forge, so Skep does not fetch it.';

/** No SVG, which is a document that can hold anything. */
const TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];
const MOST_REDIRECTS = 3;
const TIMEOUT_MS = 60_000;

function refused(message: string): ForgeError {
  return new ForgeError('rejected', message);
}

/** A forge sends an upload's reader on to its storage. That is followed, but nothing that the storage says in turn. */
async function request(host: ImageHost, first: URL, signal: AbortSignal): Promise<Response> {
  let url = first;
  for (let redirects = 0; ; redirects++) {
    const isUpload = host.locate(url.href) !== null;
    const headers =
      isUpload && url.origin === host.origin && host.authorization
        ? { authorization: await host.authorization() }
        : undefined;
    const response = await fetch(url, { headers, signal, redirect: 'manual' });
    if (response.status === 200) return response;
    await response.body?.cancel();
    const location = isUpload && redirects < MOST_REDIRECTS && response.headers.get('location');
    const next = location ? URL.parse(location, url) : null;
    if (!next || !['https:', first.protocol].includes(next.protocol))
      throw refused(
        `${url.host} did not give the image (HTTP ${response.status}). It may have been deleted.`,
      );
    url = next;
  }
}

async function readAtMost({ body }: Response, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > limit) throw refused(`The image is larger than ${limit / 1024 / 1024} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Its type is read from its content, since its uploader chose its name. */
export async function fetchImage(host: ImageHost | undefined, source: string): Promise<Image> {
  const url = host?.locate(source);
  if (!host || !url) throw refused(NOT_AN_UPLOAD);
  const bytes = await request(host, url, AbortSignal.timeout(TIMEOUT_MS))
    .then((response) => readAtMost(response, ATTACHMENT_LIMITS.image))
    .catch((error: unknown) => {
      throw error instanceof SkepError ? error : noAnswer({ url: url.origin }, error);
    });
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(bytes);
  if (type && TYPES.includes(type.mime)) return { bytes, mime: type.mime, ext: type.ext };
  throw refused('What the forge gave is not a PNG, JPEG, WebP or GIF image.');
}
