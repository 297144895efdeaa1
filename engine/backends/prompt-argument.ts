import { readFile } from 'node:fs/promises';
import type { Turn } from './backend.ts';

/** Linux allows 128 KB in one argument. On Windows a launcher may pass it through cmd.exe, so none goes that way. */
const LONGEST_PROMPT = process.platform === 'win32' ? 0 : 100_000;

/**
 * What to say to a CLI on its command line: the text itself where that is safe, or else where to read it.
 * `misread` finds what this CLI in particular would not take as plain text.
 */
export async function promptArgument(turn: Turn, isResumed: boolean, misread?: RegExp): Promise<string> {
  const followUp = isResumed ? turn.followUp : null;
  const text = followUp ?? (await readFile(turn.promptFile, 'utf8'));
  // A CLI would take a single word for a subcommand, and a leading / or ! for a command of its own.
  const isPlain =
    /\S\s+\S/.test(text) && !/^\s*[/!]/.test(text) && !text.includes('\0') && !misread?.test(text);
  if (isPlain && Buffer.byteLength(text) <= LONGEST_PROMPT) return text;
  return followUp
    ? `Read the latest instructions at the end of ${turn.promptFile} and carry them out.`
    : `Read all of ${turn.promptFile} and carry out the task in it.`;
}
