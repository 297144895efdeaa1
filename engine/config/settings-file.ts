import { existsSync, readFileSync, realpathSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isCollection, parseDocument, type Document } from 'yaml';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { Settings } from '../contract/settings.ts';
import { parseSettings } from './parse-settings.ts';

/** The audit log records each change by itself, except that of a `recorded-call`, which writes its own entry. */
type Origin = 'file' | 'call' | 'recorded-call';

/** Editors save in several steps, and the first may leave the file empty. */
const SETTLE_MS = 100;

export function readSettingsText(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Sets a value, also below a key that the file leaves empty. Null removes the key. */
export function setSetting(document: Document, path: (string | number)[], value: unknown): void {
  if (value === null) {
    if (document.hasIn(path)) document.deleteIn(path);
    return;
  }
  if (!isCollection(document.contents)) document.contents = document.createNode({});
  for (let depth = 1; depth < path.length; depth += 1) {
    const parent = path.slice(0, depth);
    if (document.getIn(parent) == null) {
      document.setIn(parent, document.createNode(typeof path[depth] === 'number' ? [] : {}));
    }
  }
  document.setIn(path, typeof value === 'object' ? document.createNode(value) : value);
}

/** skep.yaml and the settings in force. A bad edit leaves the last good ones in place. */
export class SettingsFile {
  readonly path: string;
  current: Settings = parseSettings('');
  problem: string | null = null;
  /** False while the file has never been valid, when `current` holds only defaults. */
  loaded = false;
  /** The text that `current` was read from, and where that came from. */
  textInForce = '';
  origin: Origin = 'file';
  readonly #listeners = new Set<() => void>();
  readonly #watcher: FSWatcher;
  #text: string | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(path: string) {
    this.path = path;
    // The folder is watched because editors replace the file; the real one, because dotfiles are often links.
    const real = existsSync(path) ? realpathSync(path) : path;
    this.#watcher = watch(dirname(real), (_event, name) => {
      if (name !== basename(real)) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#reload(), SETTLE_MS);
    });
    this.#watcher.on('error', (error) => this.#report(`skep.yaml is no longer watched: ${error.message}`));
    this.#reload();
  }

  /** Changes the file and keeps its comments. Nothing is written unless the result is valid. */
  edit(change: (document: Document, settings: Settings) => void, origin: Origin = 'call'): void {
    this.#reload();
    const document = parseDocument(this.#text ?? '');
    if (this.problem) throw new SkepError('refused', `Mend the settings file first. ${this.problem}`);
    change(document, this.current);
    const text = document.toString({ lineWidth: 0 });
    parseSettings(text);
    writeFileAtomic.sync(this.path, text);
    this.#reload(origin);
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Has everything that follows the settings look at them again. */
  announce(): void {
    for (const listener of this.#listeners) listener();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#watcher.close();
  }

  #reload(origin: Origin = 'file'): void {
    let problem: string | null = null;
    try {
      const text = readSettingsText(this.path);
      if (text === this.#text && !this.problem) return;
      this.#text = text;
      this.current = parseSettings(text);
      this.loaded = true;
      this.textInForce = text;
      this.origin = origin;
    } catch (error) {
      problem = messageOf(error);
    }
    this.#report(problem);
  }

  #report(problem: string | null): void {
    this.problem = problem;
    this.announce();
  }
}
