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
import { SeenBefore } from './seen-before.ts';
import { markTold, readUntold, stillWaiting, type Happening } from './untold.ts';

const LOOK_AGAIN_MS = 5_000;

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
  const seenBefore = new SeenBefore(desk);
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
    const notice = composeNotice(ledger, events, isAfterQuiet);
    host.notify({ ...notice, title: ledger.mask(notice.title), body: ledger.mask(notice.body), id, silent });
    if (push.isOn) push.send(composePush(ledger, events, isAfterQuiet));
  }

  function decide(): void {
    if (!begun) return;
    clearTimeout(timer);
    withdrawSettled();
    const at = now();
    const untold = readUntold(ledger, begun.upgradedAt).map((one) => ({
      ...one,
      seenAt: seenAt.get(one.key) ?? at,
    }));
    const { known, unsure, rest } = seenBefore.sort(untold, at);
    const { notifications, sound } = settings.current;
    const { settled, notices, isAfterQuiet, sounds, wakeAt } = announce({
      now: at,
      startedAt: begun.startedAt,
      lastToldAt,
      settings: notifications,
      hasSound: desk !== undefined && sound.enabled,
      interrupts: desk !== undefined || push.isOn,
      screen: desk?.onScreen() ?? null,
      untold: rest,
    });
    seenAt = new Map(untold.map((one) => [one.key, one.seenAt]));
    for (const { key } of [...settled, ...known]) seenAt.delete(key);
    seenBefore.note([...settled, ...known]);
    // First, so that a crash can lose a notification, whose entry stays in the Inbox, but never repeat one.
    markTold(ledger, [...settled, ...known]);
    for (const events of notices) tell(events, isAfterQuiet, sound.enabled);
    if (sounds.length > 0) {
      lastToldAt = at;
      desk?.play(sounds, sound.volume);
    }
    const wait = Math.min((wakeAt ?? Infinity) - at, unsure.length > 0 ? LOOK_AGAIN_MS : Infinity);
    if (wait < Infinity) timer = setTimeout(consider, wait);
  }

  function consider(): void {
    try {
      decide();
    } catch (error) {
      ledger.log.error({ err: error }, 'Notifications could not be decided');
      timer = setTimeout(consider, LOOK_AGAIN_MS);
    }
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
