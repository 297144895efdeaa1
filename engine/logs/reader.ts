/** The thread that turns logs into plain text, off the engine's event loop. */
import { closeSync, existsSync, openSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { maskSecrets } from '../config/mask.ts';
import { writeNewFile } from '../config/new-file.ts';
import { SkepError, toReply } from '../contract/errors.ts';
import { logPattern } from '../contract/logs.ts';
import { answerCalls } from '../services/reader-thread.ts';
import { outputOf, pagesOf, readBytes, type Page } from './log-index.ts';
import { endsInFullScreen, plainText } from './plain-text.ts';
import type { LogSource, ReaderCalls, StoredRound } from './reader-calls.ts';

/** A full-screen program takes the screen as it starts. */
const OPENING_BYTES = 64 * 1024;

/** The files stay open throughout, so that a log which is trimmed meanwhile is still read whole. */
async function withPages<Value>(source: LogSource, use: (pages: Page[]) => Promise<Value>): Promise<Value> {
  const files = source.parts.filter((part) => existsSync(part)).map((part) => openSync(part, 'r'));
  try {
    return await use(files.flatMap(pagesOf));
  } finally {
    for (const file of files) closeSync(file);
  }
}

async function textOf(page: Page, { secrets }: LogSource): Promise<string> {
  const { file, start, round } = page;
  const opening = readBytes(file, round.start, Math.min(OPENING_BYTES, start - round.start));
  const text = await plainText(outputOf(page), page, endsInFullScreen(opening.toString()));
  // Again, for a secret that was drawn out of order, or that Skep has learnt of since.
  return maskSecrets(text, secrets);
}

function roundsOf(pages: Page[]): StoredRound[] {
  const rounds: StoredRound[] = [];
  for (const [firstPage, { marker }] of pages.entries()) {
    if (rounds.at(-1)?.marker === marker) rounds.at(-1)!.pages++;
    else rounds.push({ marker, firstPage, pages: 1 });
  }
  return rounds;
}

const calls: ReaderCalls = {
  read: (source, wanted) =>
    withPages(source, async (pages) => {
      const page = Math.max(0, Math.min(wanted ?? Infinity, pages.length - 1));
      const text = pages[page] ? await textOf(pages[page], source) : '';
      return { rounds: roundsOf(pages), isTrimmed: pages[0]?.continues === true, page, text };
    }),

  find: (source, query, from, backwards) =>
    withPages(source, async (pages) => {
      for (let step = 0; step < pages.length; step++) {
        const page = (from + (backwards ? pages.length - step : step)) % pages.length;
        if (logPattern(query).test(await textOf(pages[page]!, source))) return page;
        await breathe();
      }
      return null;
    }),

  export: (source, path, titles) =>
    toReply(() =>
      withPages(source, async (pages) => {
        if (pages.length === 0) throw new SkepError('not-found', 'This run has no log to export.');
        async function* parts(): AsyncGenerator<string> {
          if (pages[0]!.continues) yield 'The beginning of this log was not kept.\n';
          for (const [index, page] of pages.entries()) {
            const title = page.marker === pages[index - 1]?.marker ? null : titles[page.marker];
            yield `${title ? `=== ${title} ===\n` : ''}${await textOf(page, source)}\n`;
          }
        }
        await writeNewFile(path, parts());
      }),
    ),
};

answerCalls(calls);
