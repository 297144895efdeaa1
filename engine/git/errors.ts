import { SkepError } from '../contract/errors.ts';
import type { GitConfig } from './environment.ts';

/** Git ran and failed. */
export class GitError extends SkepError {
  /** Git's own words, without its progress reports and hints. */
  readonly words: string;

  constructor(command: string, words: string) {
    super('unavailable', `git ${command} failed: ${words}`);
    this.words = words;
  }
}

const CHATTER =
  /^(hint:|From |To |(remote: )?((Enumerating|Counting|Compressing|Receiving|Writing|Unpacking|Checking) objects|Resolving deltas|Delta compression|Total \d))/;
const MAX_WORDS_LENGTH = 1500;

export function gitWords(stderr: string): string {
  return stderr
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^(fatal|error): /, ''))
    .filter((line) => line !== '' && line !== 'remote:' && !CHATTER.test(line))
    .join(' ')
    .slice(0, MAX_WORDS_LENGTH);
}

/** A server may repeat a request's header in its error, and git prints what the server says. */
export function withoutCredentials(text: string, config: GitConfig): string {
  return Object.entries(config)
    .filter(([key]) => /\.extraheader$/i.test(key))
    .flatMap(([, headers]) => [headers].flat())
    .map((header) => header.split(' ').at(-1)!)
    .reduce((rest, credential) => (credential ? rest.replaceAll(credential, '***') : rest), text)
    .replace(/(?<=:\/\/)[^\s/@]+@/g, '***@');
}
