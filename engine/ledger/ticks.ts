import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { and, eq, isNotNull } from 'drizzle-orm';
import { once, uniq } from 'es-toolkit';
import type { Home } from '../config/home.ts';
import type { OutsiderPart } from '../contract/items.ts';
import { comments, ticks } from '../store/tables/items.ts';
import type { Ledger } from './ledger.ts';
import { itemById } from './lookup.ts';

export type Part = Omit<OutsiderPart, 'ticked' | 'disabled'>;

const MOST_IMAGES_OF_A_TEXT = 20;
const IMAGE_TAG = /<img\s[^<>]{0,2000}?(?<=\s)src\s*=\s*["']?([^"'\s<>]+)/gi;

const markdown = once(async () => new (await import('markdown-it')).default({ html: true }));

function keyOf(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

export function commentKey({ forgeId, body }: { forgeId: string; body: string }): string {
  return keyOf(forgeId, body);
}

/** Those that a forge would show, so none from a code block. */
export async function imagesIn(text: string): Promise<string[]> {
  if (!/!\[|<img/i.test(text)) return [];
  const tokens = (await markdown()).parse(text, {}).flatMap((token) => token.children ?? [token]);
  const sources = tokens.flatMap((token) => {
    if (token.type === 'image') return String(token.attrGet('src'));
    return token.type.startsWith('html_') ? [...token.content.matchAll(IMAGE_TAG)].map((tag) => tag[1]!) : [];
  });
  return uniq(sources.filter(Boolean)).slice(0, MOST_IMAGES_OF_A_TEXT);
}

/** An image belongs to one version of the text that shows it. */
async function imagesOf(
  version: string,
  { author, createdAt, text }: Omit<Part, 'key' | 'kind'>,
): Promise<Part[]> {
  const sources = await imagesIn(text);
  return sources.map((source) => ({
    key: keyOf(version, source),
    kind: 'image',
    author,
    createdAt,
    text: source,
  }));
}

/** As last read from the forge, oldest first. What Skep's own agents posted is no outsider's. */
export async function outsiderParts(ledger: Ledger, itemId: number): Promise<Part[]> {
  const { item, viewer } = ledger.facts.factsOf(itemId);
  const { author, createdAt, digest, body } = itemById(ledger, itemId);
  const written = ledger.db
    .select()
    .from(comments)
    .where(and(eq(comments.itemId, itemId), eq(comments.trusted, false)))
    .orderBy(comments.createdAt)
    .all()
    .filter((comment) => comment.author !== viewer);
  const parts = item.authorTrusted ? [] : await imagesOf(digest, { author, createdAt, text: body });
  for (const comment of written) {
    const part = { author: comment.author, createdAt: comment.createdAt, text: comment.body };
    const key = commentKey(comment);
    parts.push({ ...part, key, kind: 'comment' }, ...(await imagesOf(key, part)));
  }
  return parts;
}

export function tickedKeys({ db }: Ledger, itemId: number): Set<string> {
  const rows = db.select({ key: ticks.key }).from(ticks).where(eq(ticks.itemId, itemId)).all();
  return new Set(rows.map(({ key }) => key));
}

export function tickedFolder(home: Home, itemId: number): string {
  return join(home.attachments, `item-${itemId}`);
}

/** The files in `tickedFolder` whose text is still as it was when they were ticked. */
export async function tickedImages(ledger: Ledger, itemId: number): Promise<string[]> {
  const kept = ledger.db
    .select()
    .from(ticks)
    .where(and(eq(ticks.itemId, itemId), isNotNull(ticks.file)))
    .all();
  if (kept.length === 0) return [];
  const parts = await outsiderParts(ledger, itemId);
  return parts.flatMap((part) => kept.find(({ key }) => key === part.key)?.file ?? []);
}
