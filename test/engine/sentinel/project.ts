import { execFileSync } from 'node:child_process';
import { USUAL_SENTINEL } from '../../../engine/contract/merge-settings.ts';
import { Mirror } from '../../../engine/git/mirror.ts';
import { readChange, type Asked } from '../../../engine/sentinel/read-change.ts';
import { createRepository } from '../../support/git.ts';

/** Null deletes the file. */
export type Files = Record<string, string | null | { mode: string; text: string }>;

export const link = (text: string) => ({ mode: '120000', text });
export const executable = (text: string) => ({ mode: '100755', text });
export const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
export const numbered = (count: number, word = 'check') =>
  Array.from({ length: count }, (_, line) => `${word}(${line});\n`).join('');

let mirror: Mirror | undefined;
let commits = 0;

/** Commits with no checkout, so any name, mode or pair of spellings can be made on any file system. */
export function commitBoth(before: Files, changed: Files) {
  mirror ??= new Mirror(`${createRepository().path}/.git`);
  const branch = `refs/heads/case-${++commits}`;
  const commit = (files: Files) => [
    `commit ${branch}\ncommitter Maintainer <maintainer@example.test> 0 +0000\ndata 0\n`,
    ...Object.entries(files).map(([path, file]) => {
      if (file === null) return `D ${JSON.stringify(path)}\n`;
      const { mode, text } = typeof file === 'string' ? { mode: '100644', text: file } : file;
      if (mode === '160000') return `M ${mode} ${text} ${JSON.stringify(path)}\n`;
      return `M ${mode} inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
    }),
  ];
  const input = [...commit(before), ...commit(changed)].join('');
  execFileSync('git', ['--git-dir', mirror.path, 'fast-import', '--quiet'], { input });
  return { mirror, baseSha: `${branch}~1`, headSha: branch };
}

export function read(before: Files, changed: Files, asked: Partial<Asked> = {}) {
  const { mirror, ...range } = commitBoth(before, changed);
  return readChange(mirror, {
    ...range,
    author: 'newcomer',
    isTrustedBot: false,
    settings: USUAL_SENTINEL,
    ...asked,
  });
}

/** The paths that one rule names. */
export function flagged({ alerts }: Awaited<ReturnType<typeof read>>, rule: string) {
  return [...new Set(alerts.filter((alert) => alert.rule === rule).map(({ path }) => path))];
}
