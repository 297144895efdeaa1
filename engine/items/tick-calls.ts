import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { sumBy, uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Home } from '../config/home.ts';
import { ATTACHMENT_LIMITS } from '../contract/attachments.ts';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { ImageHost } from '../forge/forge.ts';
import { fetchImage, NOT_AN_UPLOAD, type Image } from '../forge/images.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById } from '../ledger/lookup.ts';
import { outsiderParts, tickedFolder, tickedKeys, type Part } from '../ledger/ticks.ts';
import { itemNamed } from '../remotes/find-item.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { ticks, type Item } from '../store/tables/items.ts';
import type { Handlers } from '../views/subject.ts';

export type TickCall = `items.${'outsiders' | 'tick' | 'image'}`;

function partNamed(parts: Part[], key: string): Part {
  const part = parts.find((one) => one.key === key);
  if (part) return part;
  throw new SkepError('refused', 'A comment or image has changed since you saw it. Read it again.');
}

/** A public repository's uploads need no token, and with one a stranger could name an upload of a private repository. */
function imageHostOf(ledger: Ledger, { forge: { imageHost }, repoId }: Remote): ImageHost | undefined {
  return imageHost && !repoById(ledger, repoId).private
    ? { ...imageHost, authorization: undefined }
    : imageHost;
}

async function fetchImages(host: ImageHost | undefined, parts: Part[]): Promise<(Image & { key: string })[]> {
  const { files, total } = ATTACHMENT_LIMITS;
  if (parts.length > files) throw new SkepError('invalid', `Tick at most ${files} images.`);
  const images = await Promise.all(
    parts.map(async ({ key, text }) => {
      const image = await fetchImage(host, text).catch((error: unknown) => {
        throw new SkepError(
          'refused',
          `${messageOf(error)} Untick ${text.slice(0, 200)} to go on without it.`,
        );
      });
      return { ...image, key };
    }),
  );
  if (sumBy(images, ({ bytes }) => bytes.length) <= total) return images;
  throw new SkepError('invalid', `The images may take ${total / 1024 / 1024} MiB together. Untick one.`);
}

export function tickCalls({
  ledger,
  remotes,
  home,
}: {
  ledger: Ledger;
  remotes: Remotes;
  home: Home;
}): Pick<Handlers, TickCall> {
  const { db, store } = ledger;
  const inTurn = pLimit(1);

  async function issueNamed(ref: string): ReturnType<typeof itemNamed> {
    const found = await itemNamed(ledger, remotes, ref);
    if (found.item.kind === 'issue') return found;
    throw new SkepError('refused', `#${found.item.number} is a pull request, not an issue.`);
  }

  /** Files before rows, so that no row names a file that is not there. */
  async function keep(
    { id: itemId, repoId }: Item,
    parts: Part[],
    images: (Image & { key: string })[],
  ): Promise<void> {
    const folder = tickedFolder(home, itemId);
    const fileOf = new Map(images.map(({ key, ext }) => [key, `image-${key.slice(0, 12)}.${ext}`]));
    if (images.length > 0) await mkdir(folder, { recursive: true });
    await Promise.all(images.map(({ key, bytes }) => writeFile(join(folder, fileOf.get(key)!), bytes)));
    const earlier = store.write(() => {
      const gone = db.delete(ticks).where(eq(ticks.itemId, itemId)).returning().all();
      for (const { key } of parts)
        db.insert(ticks)
          .values({ itemId, key, file: fileOf.get(key) })
          .run();
      const named = parts.map(({ author, kind }) => `${author}'s ${kind}`).join(', ');
      const text = named
        ? `Let agents see ${named}.`
        : "Took outsiders' comments and images back from agents.";
      if (parts.length + gone.length > 0)
        record(ledger, { actor: 'owner', action: 'item.ticked', repoId, itemId, text });
      return gone;
    });
    for (const { key, file } of earlier)
      if (file && !fileOf.has(key)) await rm(join(folder, file), { force: true });
  }

  return {
    async 'items.outsiders'({ item: ref }) {
      const { item, remote } = await issueNamed(ref);
      await remote.refreshComments(item);
      const parts = await outsiderParts(ledger, item.id);
      const ticked = tickedKeys(ledger, item.id);
      return parts.map((part) => ({
        ...part,
        ticked: ticked.has(part.key),
        disabled: part.kind === 'image' && !remote.forge.imageHost?.locate(part.text) ? NOT_AN_UPLOAD : null,
      }));
    },

    async 'items.tick'({ item: ref, keys }) {
      const { item, remote } = await issueNamed(ref);
      // Better that the owner hears of an edit now than that the agent silently goes without.
      if (keys.length > 0) await Promise.all([remote.refresh(item), remote.refreshComments(item)]);
      const present = await outsiderParts(ledger, item.id);
      const parts = uniq(keys).map((key) => partNamed(present, key));
      const images = await fetchImages(
        imageHostOf(ledger, remote),
        parts.filter(({ kind }) => kind === 'image'),
      );
      await inTurn(keep, item, parts, images);
    },

    async 'items.image'({ item: ref, key }) {
      const { item, remote } = await issueNamed(ref);
      const images = (await outsiderParts(ledger, item.id)).filter(({ kind }) => kind === 'image');
      const { mime, bytes } = await fetchImage(imageHostOf(ledger, remote), partNamed(images, key).text);
      return { dataUrl: `data:${mime};base64,${bytes.toString('base64')}` };
    },
  };
}
