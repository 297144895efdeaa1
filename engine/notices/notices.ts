import { randomUUID } from 'node:crypto';
import { isNotNull } from 'drizzle-orm';
import type { Host } from '../host.ts';
import { readFlag, writeFlag } from '../ledger/flags.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { announce } from '../policy/announce.ts';
import { inbox } from '../store/tables/inbox.ts';
import { news } from '../store/tables/news.ts';
import { repos } from '../store/tables/repos.ts';
import { composeNotice } from './compose.ts';
import { composePush } from './push-message.ts';
import type { Push } from './push.ts';
import { markTold, readUntold, stillWaiting, type Happening } from './untold.ts';

/** When a store that was already in use first had an Inbox, whose entries were then all new to it. Otherwise 0. */
function upgradeTime({ store, now }: Ledger, wasInUse: boolean): number {
  if (readFlag(store, 'announcing-since') === null)
    writeFlag(store, 'announcing-since', String(wasInUse ? now() : 0));
  return Number(readFlag(store, 'announcing-since'));
}

/** Tells the owner of each thing once, as `announce` decides, and takes a notification back when its cause is gone. */
export function startNotices(ledger: Ledger, host: Pick<Host, 'notify' | 'desk'>, push: Push): () => void {
  const { db, store, settings, now } = ledger;
  const { desk } = host;
  const wasInUse =
    db.select({ id: repos.id }).from(repos).where(isNotNull(repos.syncedAt)).get() !== undefined;
  /** By the id of their notification. One that also tells of news stays. */
  const shown = new Map<string, Happening[]>();
  let seenAt = new Map<string, number>();
  let lastToldAt = -Infinity;
  let begun: { startedAt: number; upgradedAt: number } | undefined;

  function withdrawSettled(): void {
    if (shown.size === 0) return;
    const waiting = stillWaiting(ledger, [...shown.values()].flat());
    for (const [id, entries] of shown) {
      if (entries.some(({ key }) => waiting.has(key))) continue;
      shown.delete(id);
      desk?.withdraw(id);
    }
  }

  function tell(events: Happening[], isAfterQuiet: boolean, silent: boolean): void {
    const id = randomUUID();
    lastToldAt = now();
    if (desk && events.every(({ isEntry }) => isEntry)) shown.set(id, events);
    host.notify({ ...composeNotice(ledger, events, isAfterQuiet), id, silent });
    if (push.isOn) push.send(composePush(ledger, events, isAfterQuiet));
  }

  function consider(): void {
    if (!begun) return;
    clearTimeout(timer);
    withdrawSettled();
    const at = now();
    const untold = readUntold(ledger, begun.upgradedAt).map((one) => ({
      ...one,
      seenAt: seenAt.get(one.key) ?? at,
    }));
    const { notifications, sound } = settings.current;
    const { settled, notices, isAfterQuiet, sounds, wakeAt } = announce({
      now: at,
      startedAt: begun.startedAt,
      lastToldAt,
      settings: notifications,
      hasSound: desk !== undefined && sound.enabled,
      interrupts: desk !== undefined || push.isOn,
      screen: desk?.onScreen() ?? null,
      untold,
    });
    seenAt = new Map(untold.map((one) => [one.key, one.seenAt]));
    for (const { key } of settled) seenAt.delete(key);
    // First, so that a crash can lose a notification, whose entry stays in the Inbox, but never repeat one.
    markTold(ledger, settled);
    for (const events of notices) tell(events, isAfterQuiet, sound.enabled);
    if (sounds.length > 0) {
      lastToldAt = at;
      desk?.play(sounds, sound.volume);
    }
    if (wakeAt !== null) timer = setTimeout(consider, wakeAt - at);
  }

  // After the Inbox's first look, so that all it finds counts as having been there at the start.
  let timer = setTimeout(() => {
    begun = { startedAt: now(), upgradedAt: upgradeTime(ledger, wasInUse) };
    consider();
  }, 0);
  const endings = [store.watch([inbox, news], consider), settings.onChange(consider)];
  return () => {
    clearTimeout(timer);
    endings.forEach((end) => end());
  };
}
