import { posix } from 'node:path';
import picomatch from 'picomatch';
import { INSTALL_SCRIPTS } from '../path-rules.ts';

// Not a shell's parser: what stands in quotes is often a command too, so quotes are dropped.

export const BETWEEN_COMMANDS = /[\r\n;&|`]+|\$\(|(?<=^|\s)\(/g;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|npm-run-all2?|run-[sp]|turbo|lerna|nx|concurrently|wireit)$/;
const EVERY_PACKAGE = /^(turbo|lerna|nx|workspaces?|-r|-ws?|-F|--(recursive|filter|workspaces?))$/;
const INTERPRETER = /^((ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|zx|python[\d.]*|ruby|perl|php|pwsh)$/;
const WRAPPER =
  /^(\w+=.*|if|then|else|do|!|exec|time|env|sudo|cross-env|npx|xvfb-run|timeout|nyc|c8|uv|poetry|bundle|run|-.*|\d+s?)$/;
const LOADS_FILE = /^(-[cr]|--(config|require|import|loader|project|rcfile|env-file|setup|test-reporter))$/;
const FOLDER_OPTION = /^(cd|pushd|-C|--(prefix|cwd|dir|directory|working-directory))$/;

/** None for a comment. */
export function wordsOf(command: string): string[] {
  if (command.trimStart().startsWith('#')) return [];
  const bare = command.replace(/(?<=(?:^|\s)--[\w-]{1,40})=/g, ' ').replace(/["'\\)]/g, '');
  return bare.split(/\s+/).filter(Boolean);
}

export function foldersEntered(words: string[]): string[] {
  return words.filter((_, at) => FOLDER_OPTION.test(words[at - 1] ?? ''));
}

/** The words that may name a file that is run or loaded, and not one that is only checked, as by a linter. */
export function filesRun(words: string[]): string[] {
  let runsNext = true;
  const files = words.filter((word, at) => {
    const previous = words[at - 1] ?? '';
    const isLoaded = LOADS_FILE.test(previous);
    const isProgram = runsNext && !WRAPPER.test(word);
    // What follows an option may be its value, with the program still to come.
    if (isProgram && !previous.startsWith('-')) runsNext = false;
    if (INTERPRETER.test(posix.basename(word)) && (word !== '.' || at === 0)) runsNext = true;
    if (word === '--test') runsNext = false;
    return isLoaded || isProgram || /\.(ba|z)?sh$/.test(word);
  });
  // A script often finds its neighbours through a variable.
  return files.map((word) => word.replace(/^\$[\w{}]+(?=\/)/, '.'));
}

/** Which of a package.json's scripts the words may run: any word may be a name, or a pattern for several. */
export function scriptsRun(
  words: string[],
): { isRun: (name: string) => boolean; inEveryPackage: boolean } | null {
  const at = words.findIndex((word) => PACKAGE_MANAGER.test(posix.basename(word)) || word === '--run');
  if (at < 0) return null;
  const names = words
    .slice(at + 1)
    .map((word) => word.replace(/^npm:/, ''))
    .filter((word) => /^[^-]/.test(word));
  if (names.some((name) => /^(t|tst|it|cit|install-(ci-)?test)$/.test(name))) names.push('test');
  const isBareYarn = names.length === 0 && words[at] === 'yarn';
  if (isBareYarn || names.some((name) => /^(c?it?|(clean-)?install.*)$/.test(name)))
    names.push(...INSTALL_SCRIPTS);
  const fitsPattern = picomatch(
    names.filter((name) => /^[\w:.-]{0,80}\*{1,2}[\w:.-]{0,80}$/.test(name)).slice(0, 100),
  );
  const isNamed = (name: string): boolean => names.includes(name) || fitsPattern(name);
  return {
    isRun: (name) => isNamed(name) || isNamed(name.replace(/^(pre|post)/, '')),
    inEveryPackage: words.some((word) => EVERY_PACKAGE.test(word)),
  };
}
