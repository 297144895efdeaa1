import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isPlainObject, mapValues, pickBy } from 'es-toolkit';
import ini from 'ini';
import { parse as parseToml, stringify as toToml } from 'smol-toml';

/** The registries that the owner's package managers use, as settings files that hold their addresses and no more. */
export interface OwnerRegistries {
  npm: string;
  pip: string;
  cargo: string;
  urls: URL[];
}

type Table = Record<string, unknown>;

/** Some hosted registries put the token in the path. */
const TOKEN_IN_PATH = /(?=[a-z]*\d)[a-z\d]{16,}/i;

/** A file that is missing or broken names no registry, and is for its own tool to complain of. */
async function readTable(file: string | undefined, parse: (text: string) => Table): Promise<Table> {
  try {
    return file ? parse(await readFile(file, 'utf8')) : {};
  } catch {
    return {};
  }
}

function tableOf(value: unknown): Table {
  // Parsers make tables with no prototype, or with one of their own.
  return typeof value === 'object' && value !== null ? { ...value } : {};
}

/** Without its name, password and query. Null if it is no web address, or cannot be told from a token. */
export function publicAddress(value: unknown): URL | null {
  const url = typeof value === 'string' && !value.includes('${', value.indexOf('@') + 1) && URL.parse(value);
  if (!url || !/^https?:$/.test(url.protocol) || TOKEN_IN_PATH.test(url.pathname)) return null;
  return new URL(url.pathname.replace(/^\/+/, '/'), url.origin);
}

async function npmRegistries(env: NodeJS.ProcessEnv, home: string): Promise<[string, URL][]> {
  const variable = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  const settings = await readTable(variable('npm_config_userconfig') ?? join(home, '.npmrc'), ini.parse);
  const registry = variable('npm_config_registry') ?? settings.registry;
  return Object.entries({ ...settings, registry }).flatMap(([key, value]): [string, URL][] => {
    const url = /^(@[\w.-]+:)?registry$/.test(key) && publicAddress(value);
    return url ? [[key, url]] : [];
  });
}

/** pip takes `_` for `-` and `:` for `=`, and continues a value on indented lines. */
function parsePipSettings(text: string): Table {
  const lines = text
    .replace(/^[ \t]*[#;].*\n?/gm, '')
    .replace(/\r?\n[ \t]+(?=\S)/g, ' ')
    .replace(/^([\w-]+)[ \t]*[:=]/gm, (_, key: string) => `${key.replaceAll('_', '-')}=`);
  const sections = ini.parse(lines);
  return { ...tableOf(sections.global), ...tableOf(sections.install) };
}

async function pipRegistries(env: NodeJS.ProcessEnv, home: string): Promise<{ text: string; urls: URL[] }> {
  const files = [
    '/etc/pip.conf',
    join(home, '.pip/pip.conf'),
    join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'pip/pip.conf'),
    join(home, 'Library/Application Support/pip/pip.conf'),
    env.PIP_CONFIG_FILE,
  ];
  const tables = await Promise.all(files.map((file) => readTable(file, parsePipSettings)));
  const words = (key: string): string[] => {
    const variable = env[`PIP_${key.toUpperCase().replaceAll('-', '_')}`];
    const value = variable ?? tables.findLast((table) => key in table)?.[key];
    return typeof value === 'string' ? value.split(/\s+/) : [];
  };
  const addresses = (key: string): URL[] => words(key).flatMap((word) => publicAddress(word) ?? []);
  const [index, extra] = [addresses('index-url').slice(0, 1), addresses('extra-index-url')];
  const urls = [...index, ...extra];
  const trusted = words('trusted-host').filter((word) =>
    urls.some(({ host, hostname }) => word === host || word === hostname),
  );
  const lines = Object.entries({ 'index-url': index, 'extra-index-url': extra, 'trusted-host': trusted })
    .filter(([, values]) => values.length > 0)
    .map(([key, values]) => `${key} = ${values.join(' ')}\n`);
  return { text: `[global]\n${lines.join('')}`, urls };
}

async function cargoRegistries(env: NodeJS.ProcessEnv, home: string): Promise<{ text: string; urls: URL[] }> {
  const folder = env.CARGO_HOME ?? join(home, '.cargo');
  const [current, old] = await Promise.all(
    ['config.toml', 'config'].map((name) => readTable(join(folder, name), parseToml)),
  );
  const settings = { ...current, ...old };
  const urls: URL[] = [];
  const withAddress = (table: unknown, key: string): Table =>
    pickBy(
      mapValues(tableOf(table), (entry) => {
        const value = tableOf(entry)[key];
        const [, sparse = '', address] =
          (typeof value === 'string' && /^(sparse\+)?(.*)$/s.exec(value)) || [];
        const url = publicAddress(address);
        if (url) urls.push(url);
        return url && { [key]: `${sparse}${url.href}` };
      }),
      isPlainObject,
    );
  const registries = withAddress(settings.registries, 'index');
  const source = withAddress(settings.source, 'registry');
  // Cargo refuses to start if a source is replaced by one that is not defined.
  const replacement = tableOf(tableOf(settings.source)['crates-io'])['replace-with'];
  if (typeof replacement === 'string' && Object.hasOwn({ ...source, ...registries }, replacement))
    source['crates-io'] = { 'replace-with': replacement };
  return { text: toToml({ source, registries }), urls };
}

export async function ownerRegistries(env: NodeJS.ProcessEnv): Promise<OwnerRegistries> {
  const home = env.HOME ?? homedir();
  const [npm, pip, cargo] = await Promise.all([
    npmRegistries(env, home),
    pipRegistries(env, home),
    cargoRegistries(env, home),
  ]);
  return {
    npm: npm.map(([key, url]) => `${key}=${url.href}\n`).join(''),
    pip: pip.text,
    cargo: cargo.text,
    urls: [...npm.map(([, url]) => url), ...pip.urls, ...cargo.urls],
  };
}
