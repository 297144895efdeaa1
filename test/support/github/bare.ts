import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Files } from '../git.ts';

export const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const CONFIG = `[core]
bare = true
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
[receive]
autogc = false
hideRefs = refs/pull
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[http]
receivepack = true
`;

export interface Signature {
  login: string;
  at: number;
}

/**
 * A real bare repository. Refs are never packed, so they are read and written as files, and whatever git says of
 * given commits is remembered: asking again starts no process.
 */
export class Bare {
  readonly path: string;
  processes = 0;
  readonly #answers = new Map<string, string | null>();

  /** A fork shares its parent's objects, as on GitHub. */
  constructor(path: string, branch: string, parent?: Bare) {
    this.path = path;
    mkdirSync(join(path, 'refs', 'heads'), { recursive: true });
    if (parent) symlinkSync(join(parent.path, 'objects'), join(path, 'objects'), 'junction');
    else mkdirSync(join(path, 'objects', 'pack'), { recursive: true });
    writeFileSync(join(path, 'config'), CONFIG);
    this.setHead(branch);
  }

  #spawn(args: string[], input?: Buffer | string, more = {}) {
    this.processes++;
    const env = { ...GIT_ENV, GIT_DIR: this.path, ...more };
    return spawnSync('git', args, { cwd: this.path, env, input, encoding: 'utf8', maxBuffer: Infinity });
  }

  run(args: string[], input?: Buffer | string, env = {}): string {
    const { status, stdout, stderr } = this.#spawn(args, input, env);
    if (status !== 0) throw new Error(`git ${args.join(' ')} failed: ${stderr}`);
    return stdout;
  }

  /** For questions about commits named by id. Null when git says no. */
  #ask(...args: string[]): string | null {
    const key = args.join(' ');
    if (!this.#answers.has(key)) {
      const { status, stdout } = this.#spawn(args);
      if (status !== 0 && status !== 1) return null;
      this.#answers.set(key, status === 0 ? stdout.trim() : null);
    }
    return this.#answers.get(key)!;
  }

  setHead(branch: string): void {
    writeFileSync(join(this.path, 'HEAD'), `ref: refs/heads/${branch}\n`);
  }

  ref(name: string): string | null {
    const file = join(this.path, 'refs', name);
    if (name.includes('..') || !existsSync(file) || !statSync(file).isFile()) return null;
    return readFileSync(file, 'utf8').trim();
  }

  setRef(name: string, sha: string | null): void {
    const file = join(this.path, 'refs', name);
    if (!sha) return rmSync(file, { force: true });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.lock`, `${sha}\n`, { flag: 'wx' });
    renameSync(`${file}.lock`, file);
  }

  tip = (branch: string) => this.ref(`heads/${branch}`);

  branches(): string[] {
    const names = readdirSync(join(this.path, 'refs', 'heads'), { recursive: true, encoding: 'utf8' });
    return names.filter((name) => !name.endsWith('.lock') && this.tip(name)).sort();
  }

  /** A branch, `heads/…`, `refs/…` or a whole commit id. */
  resolve(name: string): string | null {
    if (/^[0-9a-f]{40}$/.test(name)) return this.describe(name) ? name : null;
    return this.tip(name) ?? this.ref(name.replace(/^refs\//, ''));
  }

  /** Commits the files on top of `parent`, with one process, and moves the branch there. */
  commitFiles(branch: string, parent: string | null, files: Files, message: string, by: Signature): string {
    const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
    const stream = [
      `commit refs/heads/${branch}\nmark :1\n`,
      `committer ${by.login} <${by.login}@example.test> ${by.at / 1000} +0000\n`,
      ...data(`${message}\n`),
      parent ? `from ${parent}\n` : '',
      ...Object.entries(files).flatMap(([path, content]) =>
        content === null ? [`D ${path}\n`] : [`M 100644 inline ${path}\n`, ...data(content)],
      ),
      '\nget-mark :1\n',
    ];
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    return this.run(['-c', 'fastimport.unpackLimit=0', 'fast-import', '--quiet', '--force'], input).trim();
  }

  commitTree(tree: string, parents: string[], message: string, author: Signature): string {
    const date = `@${author.at / 1000} +0000`;
    return this.run(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], `${message}\n`, {
      GIT_AUTHOR_NAME: author.login,
      GIT_AUTHOR_EMAIL: `${author.login}@example.test`,
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_NAME: 'GitHub',
      GIT_COMMITTER_EMAIL: 'noreply@example.test',
      GIT_COMMITTER_DATE: date,
    }).trim();
  }

  describe(sha: string) {
    const fields = this.#ask('log', '-1', '--format=%T%x00%P%x00%an%x00%ae%x00%ct%x00%B', sha)?.split('\0');
    if (!fields) return null;
    const [tree = '', parents = '', name = '', email = '', seconds, message = ''] = fields;
    return {
      tree,
      parents: parents.split(' ').filter(Boolean),
      name,
      email,
      at: Number(seconds) * 1000,
      message,
    };
  }

  /** The tree that merging the two would give, or null if they conflict. */
  mergedTree = (one: string, other: string) => this.#ask('merge-tree', '--write-tree', one, other);

  mergeBase = (one: string, other: string) => this.#ask('merge-base', one, other);

  /** What `head` has and `base` lacks, oldest first. */
  commits(base: string, head: string): string[] {
    const list = this.#ask('rev-list', '--reverse', '--topo-order', `${base}..${head}`);
    return list ? list.split('\n') : [];
  }

  changes(base: string, head: string) {
    const rows = this.#ask('diff', '--numstat', '--no-renames', '-z', `${base}...${head}`) ?? '';
    return [...rows.matchAll(/(\S+)\t(\S+)\t([^\0]+)\0/g)].map(([, added, removed, path]) => ({
      path: path!,
      additions: Number(added) || 0,
      deletions: Number(removed) || 0,
    }));
  }
}
