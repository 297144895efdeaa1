import { posix } from 'node:path';
import { pace, partsOf } from '../pace.ts';
import { MANIFEST, fold, isTestData } from '../paths.ts';
import { parseManifest, tableOf } from '../tables.ts';
import { within, type Entry, type Tree } from '../tree.ts';
import { BETWEEN_COMMANDS, filesRun, foldersEntered, scriptsRun, wordsOf } from './commands.ts';
import { expand, readRecipes } from './recipes.ts';
import { SHARED_SETTINGS, TOOLS, sectionsOf, type Tool } from './tool-settings.ts';

/** One piece of what a command does. */
export interface Part {
  path: string;
  kind: 'script' | 'recipe' | 'file' | 'settings';
  /** The script's, the recipe's or the setting's name. Empty for a whole file. */
  key: string;
  value: string;
}

const MOST_STEPS = 20_000;
const MOST_FOLDERS = 100;
const LONGEST_COMMAND = 20_000;

/** Follows a command through one commit, by reading alone. Where it is unsure, it takes in too much. */
export class Reach {
  readonly parts = new Map<string, Part>();
  /** False if there was too much to follow. */
  isComplete = true;
  readonly #tree: Tree;
  readonly #seen = new Set<string>();
  #steps = 0;

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  async command(text: string, start: string): Promise<void> {
    // A `cd` may not last, so each folder that was entered stays in play.
    const folders = new Set([start]);
    for await (const simple of partsOf(text.replace(/\\\r?\n/g, ' '), BETWEEN_COMMANDS)) {
      if (++this.#steps > MOST_STEPS || simple.length > LONGEST_COMMAND || folders.size >= MOST_FOLDERS)
        this.isComplete = false;
      if (!this.isComplete) return;
      const words = wordsOf(simple);
      for (const entered of foldersEntered(words))
        for (const folder of [[...folders].at(-1)!, start])
          if (folders.size < MOST_FOLDERS) folders.add(within(folder, entered));
      for (const folder of folders) await this.#simple(words, folder);
    }
  }

  async settings({ files, keys = [], sections }: Tool): Promise<void> {
    if (!this.#isNew('settings', files.source)) return;
    for (const entry of await this.#find(files)) this.#add(entry, 'settings', '', entry.id);
    for (const entry of await this.#find(MANIFEST)) {
      const manifest = parseManifest(await this.#text(entry));
      for (const key of keys)
        this.#add(entry, 'settings', key, manifest ? JSON.stringify(manifest[key]) : entry.id);
    }
    for (const entry of sections ? await this.#find(SHARED_SETTINGS) : []) {
      const text = await this.#text(entry);
      this.#add(entry, 'settings', sections!.source, text === null ? entry.id : sectionsOf(text, sections!));
    }
  }

  async #simple(words: string[], folder: string): Promise<void> {
    for (const path of filesRun(words)) await this.#file(path, folder);
    await this.#scripts(words, folder);
    for (const [at, word] of words.entries()) {
      await pace();
      const program = posix.basename(word);
      if (/^(g?make|just)$/.test(program))
        await this.#recipes(program === 'just' ? 'just' : 'make', words.slice(at + 1), folder);
      for (const tool of TOOLS) if (tool.programs.test(program)) await this.settings(tool);
    }
  }

  async #file(path: string, folder: string): Promise<void> {
    await pace();
    const name = within(folder, path);
    const entry = ['', '.js', '/index.js'].map((ending) => this.#tree.file(name + ending)).find(Boolean);
    if (!entry || !this.#isNew('file', entry.name, folder)) return;
    this.#add(entry, 'file', '', entry.mode + entry.id);
    const text = await this.#text(entry);
    const isShell = /\.(ba|z)?sh$/.test(entry.name) || /^#!.{0,40}\b(ba|z|da)?sh\b/.test(text ?? '');
    if (isShell && text === null) this.isComplete = false;
    else if (isShell)
      for (const from of new Set([folder, posix.dirname(entry.name)])) await this.command(text!, from);
  }

  async #scripts(words: string[], folder: string): Promise<void> {
    const run = scriptsRun(words);
    if (!run) return;
    for (const entry of run.inEveryPackage
      ? await this.#find(MANIFEST)
      : this.#nearest(folder, ['package.json'])) {
      const manifest = parseManifest(await this.#text(entry));
      if (!manifest) this.#add(entry, 'file', '', entry.id);
      for (const [name, script] of Object.entries(tableOf(manifest?.scripts))) {
        if (!run.isRun(name) || !this.#isNew('script', entry.name, name)) continue;
        this.#add(entry, 'script', name, JSON.stringify([script, manifest?.wireit]));
        if (typeof script === 'string') await this.command(script, posix.dirname(entry.name));
      }
    }
  }

  async #recipes(tool: 'make' | 'just', words: string[], folder: string): Promise<void> {
    const isFileOption = (at: number): boolean => /^(-f|--(file|makefile|justfile))$/.test(words[at] ?? '');
    const given = words.filter((_, at) => isFileOption(at - 1)).map(fold);
    const others = words.filter((_, at) => !isFileOption(at) && !isFileOption(at - 1));
    const usual = tool === 'make' ? ['gnumakefile', 'makefile'] : ['justfile', '.justfile'];
    for (const entry of this.#nearest(folder, given.length > 0 ? given : usual)) {
      if (!this.#isNew(tool, entry.name, ...words)) continue;
      const text = await this.#text(entry);
      if (text === null) this.isComplete = false;
      const file = await readRecipes(text ?? '', tool);
      this.#add(entry, 'recipe', '', file.shared.join('\n'));
      const asked = words.filter((word) => file.byName.has(word));
      const targets = new Set(asked.length > 0 ? asked : [file.usual]);
      for (const line of file.shared) {
        const included = /^\s*(?:[-s]?include|import\??) (.+)/.exec(expand(line, file))?.[1] ?? '';
        for (const path of included.replace(/["']/g, '').split(/\s+/).filter(Boolean)) {
          for (const other of await this.#tree.matching(globOf(within(folder, path)))) {
            this.#add(other, 'file', '', other.id);
            await this.#recipes(tool, ['-f', posix.relative(folder, other.name), ...others], folder);
          }
        }
      }
      // Special targets, patterns and computed names may apply to anything.
      for (const name of file.byName.keys()) if (/^\.|[%$]/.test(name)) targets.add(name);
      for (const name of targets) {
        const { lines = [], needs = [], commands = [] } = file.byName.get(name) ?? {};
        this.#add(entry, 'recipe', name, lines.join('\n'));
        for (const need of needs) for (const word of expand(need, file).split(/[\s()]+/)) targets.add(word);
        for (const command of commands) await this.command(expand(command, file), folder);
      }
    }
  }

  #nearest(folder: string, names: string[]): Entry[] {
    const found = names.flatMap((name) => {
      const entry = this.#tree.file(within(folder, name));
      return entry ? [{ ...entry, name: within(folder, name) }] : [];
    });
    const above = posix.dirname(folder);
    return found.length > 0 || above === folder ? found : this.#nearest(above, names);
  }

  async #find(pattern: RegExp): Promise<Entry[]> {
    const entries = (await this.#tree.matching(pattern)).filter(({ name }) => !isTestData(name));
    await this.#tree.blobs.load(entries.map(({ id }) => id));
    return entries;
  }

  #text({ id }: Entry): Promise<string | null> {
    return this.#tree.blobs.text(id);
  }

  #add({ path }: Entry, kind: Part['kind'], key: string, value: string | undefined): void {
    if (value) this.parts.set(JSON.stringify([path, kind, key]), { path, kind, key, value });
  }

  #isNew(...step: string[]): boolean {
    const key = JSON.stringify(step);
    if (++this.#steps > MOST_STEPS) this.isComplete = false;
    return this.isComplete && !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }
}

function globOf(name: string): RegExp {
  return new RegExp(`^${name.split('*', 3).map(RegExp.escape).join('[^/]*')}$`);
}
