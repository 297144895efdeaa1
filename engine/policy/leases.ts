const MOST_PATHS = 50;
const LONGEST_TEXT = 20_000;
const LONGEST_PATH = 250;
const FILE_NAME =
  /^[\w@-][\w.@-]*\.(?:[cm]?[jt]sx?|vue|svelte|py|rs|go|rb|java|kt|swift|cs|php|[ch](?:pp)?|sh|sql|s?css|html|md|txt|json|ya?ml|toml)$/i;
/** Such as Node.js, which is no file. */
const PRODUCT = /^[A-Z]\w*\.js$/;

/** The files and folders that an issue's text names. A folder is written with a slash at its end. */
export function pathsNamedIn(text: string): string[] {
  const words = text
    .slice(0, LONGEST_TEXT)
    .replace(/\w{2,10}:\/\/\S+/g, ' ')
    .split(/[^\w./@-]+/);
  const paths = words
    .filter((word) => word.length <= LONGEST_PATH)
    .map((word) => word.replace(/^\.\//, '').replace(/\.+$/, ''))
    .filter((word) => !word.startsWith('/') && !PRODUCT.test(word))
    .filter((word) => FILE_NAME.test(word.slice(word.lastIndexOf('/') + 1)) || /^[^/]+\/.+\/$/.test(word));
  return [...new Set(paths)].slice(0, MOST_PATHS);
}

function covers(named: string, path: string): boolean {
  return named.endsWith('/') ? path.startsWith(named) : path === named || path.endsWith(`/${named}`);
}

/** The first of `ours` that is also among `theirs`, lies in one of their folders, or holds one of their files. */
export function sharedPath(ours: string[], theirs: string[]): string | undefined {
  return ours.find((one) => theirs.some((other) => covers(one, other) || covers(other, one)));
}
