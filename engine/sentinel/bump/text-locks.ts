import { partsOf } from '../pace.ts';
import { blankArchive, type Lock, type LockReader, type Locked } from './lock.ts';
import { BLANK } from './manifests.ts';

// These are read line by line, since a parser would hold the event loop for too long.

interface Format {
  /** Matches the line that starts an entry. */
  starts: RegExp;
  /** Matches the lines that go on with one. */
  continues: RegExp;
  /** Entries are only under the headings that match, if there are any. */
  sections?: { heading: RegExp; withEntries: RegExp };
  /** The first line that matches gives the entry's name, or its version. */
  name: RegExp;
  version: RegExp;
  /** Lines that cannot send a package manager anywhere. */
  harmless: RegExp;
  /** Every other line of an entry, without what a new version changes. */
  blank?: (line: string, entry: Locked) => string;
  /** The same for a line outside the entries. */
  blankRest?: (line: string) => string;
}

const LONGEST_LINE = 4000;
const CHECKSUM = /\bsha\d+[-:=][\w+/=]+|\bh1:[\w+/=]+|(?<=^ *checksum(?::| =) "?)[0-9a-f/]+/g;
const RANGE = String.raw`(?![^"']*\.t(gz|ar))([*x]|[\^~<>=! v]{0,5}\d[\w.+*^~<>=!|, -]*)`;
const PACKAGE = String.raw`["']?(@[\w.-]+/)?\w[\w.-]*["']?`;
const anyLine = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')}|)$`);

function reader(format: Format): LockReader {
  return async (text): Promise<Lock | null> => {
    const entries: Locked[] = [];
    const rest: string[] = [];
    let section = '';
    let open: { entry: Locked; lines: Set<string> } | null = null;
    const close = (): void => {
      if (open) entries.push({ ...open.entry, origin: [section, ...open.lines].join('\n') });
      open = null;
    };
    for await (const line of partsOf(text)) {
      if (line.length > LONGEST_LINE) return null;
      const starts = format.starts.test(line) && (format.sections?.withEntries.test(section) ?? true);
      if (starts || !format.continues.test(line)) close();
      if (starts) open = { entry: { name: '', version: '', origin: '', checksums: [] }, lines: new Set() };
      if (!open) {
        if (format.sections?.heading.test(line)) section = line;
        if (line) rest.push(format.blankRest?.(line) ?? line);
        continue;
      }
      const { entry, lines } = open;
      entry.name ||= format.name.exec(line)?.[1] ?? '';
      entry.version ||= format.version.exec(line)?.[1] ?? '';
      if (format.harmless.test(line)) continue;
      entry.checksums.push(...(line.match(CHECKSUM) ?? []));
      lines.add((format.blank?.(line, entry) ?? line).replace(CHECKSUM, BLANK));
    }
    close();
    return { entries, rest: rest.join('\n') };
  };
}

const YARN_RANGE = String.raw`@(npm:)?([*x]|[\^~<>= v]{0,5}\d[\w.+*^~<>=| -]*)"?`;

export const readYarnLock = reader({
  starts: /^[^\s#_].*:$/,
  continues: /^( |$)/,
  name: /^"?(@?[^@]+)@/,
  version: /^ {2}version:? "?([^"]+)/,
  harmless: anyLine(
    String.raw`(?!.*\.t(gz|ar)\b)"?(?<name>(@[\w.-]+/)?[\w.-]+)${YARN_RANGE}(, "?\k<name>${YARN_RANGE})*:`,
    String.raw` {2}version:? "?\d[\w.+-]*"?`,
    ' {2}((optionalD|peerD|d)ependencies(Meta)?|bin):',
    String.raw` {2}conditions: [\w=&|()! -]+`,
    ` {4}${PACKAGE}:? "?(npm:)?${RANGE}"?`,
    String.raw` {4}${PACKAGE}:( [\w./-]+\.[cm]?js| \.?/?bin/[\w.-]+)?`,
    ' {6}optional: true',
  ),
  blank(line, entry) {
    if (line === `  resolution: "${entry.name}@npm:${entry.version}"`) return 'from the registry';
    const address = /^ {2}resolved "([^"#]+\.tgz)(#[0-9a-f]{40})?"$/.exec(line)?.[1];
    return address ? blankArchive(address, entry) : line;
  },
});

/** Such as `1.2.3(react@19.0.0)`. */
const WITH_PEERS = String.raw`\d[\w.+-]*(\([\w.+@/()-]+\))?`;
const PNPM_PIN = new RegExp(`^( +(?:specifier|version): )'?(?:${RANGE}|${WITH_PEERS})'?$`);

export const readPnpmLock = reader({
  sections: { heading: /^\S/, withEntries: /^(packages|snapshots):$/ },
  starts: /^ {2}\S/,
  continues: /^( {4}|$)/,
  name: /^ {2}'?\/?(@?[^@]+)@/,
  version: /^ {2}'?\/?@?[^@]+@([^(':]+)/,
  harmless: anyLine(
    String.raw` {2}'?/?(@[\w.-]+/)?[\w.-]+@${WITH_PEERS}'?:( \{\})?`,
    ' {4}(engines|cpu|os|libc|hasBin|deprecated|dev|optional): .*',
    ' {4}((optionalD|peerD|transitivePeerD|d)ependencies(Meta)?):',
    ` {6}(- )?${PACKAGE}(:( '?(${RANGE}|${WITH_PEERS})'?)?)?`,
    ' {8}optional: true',
  ),
  blank: (line, entry) => line.replace(/(?<=tarball: )[^,}]+/, (address) => blankArchive(address, entry)),
  blankRest: (line) => line.replace(PNPM_PIN, `$1${BLANK}`),
});

const QUOTED = String.raw`"([^"\\]|\\.)*"`;
const NEED = String.raw`((name|marker|markers|specifier|python) = ${QUOTED}|version = "${RANGE}"|optional = true|extras? = \[[\w", -]*\])`;
const NEEDS = String.raw`\{ ?${NEED}(, ${NEED})* ?\}`;

/** Cargo, uv and Poetry. */
export const readTomlLock = reader({
  starts: /^\[\[package\]\]$/,
  continues: /^(?!\[)|^\[package\./,
  name: /^name = "(.+)"$/,
  version: /^version = "(.+)"$/,
  harmless: anyLine(
    String.raw`\[\[package\]\]|\[package\.(dependencies|extras|optional-dependencies)\]|\]`,
    String.raw`(name|description|python-versions|markers|category) = ${QUOTED}|optional = (true|false)`,
    String.raw`(?!checksum )[\w."-]+ = (\[|"${RANGE}"|${NEEDS}|\[${NEEDS}(, ${NEEDS})*\]|\[(${QUOTED}(, ${QUOTED})*)?\])`,
    String.raw` +("[\w.+ -]+"|"[\w ]+[<>=!][^:/]*"|${NEEDS}),`,
  ),
  blank(line, { name, version }) {
    const [, host, file = ''] =
      /^(?:sdist =| {3}) \{ ?(?:url = "(https:\/\/[\w.:-]+)\/[\w/]*\/|file = ")([\w.+!-]+)", hash = "[\w:]+"(?:, (?:size = \d+|upload[-_]time = "[\w:.-]+"))* ?\},?$/.exec(
        line,
      ) ?? [];
    const plain = (text: string): string => text.toLowerCase().replace(/[-_.]+/g, '-');
    return plain(file).startsWith(plain(`${name}-${version}-`))
      ? `a file from ${host ?? 'its source'}`
      : line;
  },
  blankRest: (line) => line.replace(/^content-hash = "[0-9a-f]+"$/, BLANK),
});

export const readGemfileLock = reader({
  sections: { heading: /^\S|^ {2}remote:/, withEntries: /^ {2}remote:|^CHECKSUMS$/ },
  starts: /^( {2}| {4})[\w.-]+ \(/,
  continues: /^ {6}/,
  name: /^ +([\w.-]+)/,
  version: /\((.+)\)/,
  harmless: anyLine(String.raw` +[\w.-]+( \(${RANGE}\))?`),
  blank: (line) => line.replace(/^ {2}[\w.-]+ \(\d[\w.-]*\) /, ''),
  blankRest: (line) => line.replace(/^( {2}[\w.-]+) \([\w.~<>=!, ]+\)$/, '$1'),
});

export const readGoSum = reader({
  starts: /^\S+ \S+ h1:\S+$/,
  continues: /^$/,
  name: /^(\S+)/,
  version: / (\S+)/,
  harmless: /^$/,
  blank: () => '',
});
