import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt, uniqBy } from 'es-toolkit';
import { parse } from 'yaml';
import { z } from 'zod';
import { isWithin, realPath } from '../sandbox/programs.ts';
import type { RunContext } from './run-context.ts';

/** A longer file is named, and the agent reads what it needs of it. */
const LONGEST_QUOTED = 16_000;
const LARGEST_FILE = 1_000_000;
const MOST_SKILLS = 100;
const REPOSITORY_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  'CONTRIBUTING.md',
  '.github/CONTRIBUTING.md',
  'docs/CONTRIBUTING.md',
];

const skillHead = z.object({ description: z.string() });

export interface Guidance {
  sections: string[];
  /** The owner's files that the sections point to. */
  read: string[];
}

function section(heading: string, path: string, text: string): string {
  return `# ${heading}\n\n${text.length > LONGEST_QUOTED ? `Read ${path} before you start.` : text}`;
}

/** Each CLI's folder in the owner's home, with its file of global instructions. */
function ownerFolders(env: NodeJS.ProcessEnv): [folder: string, instructions: string][] {
  const home = env.HOME ?? homedir();
  return [
    [env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'CLAUDE.md'],
    [env.CODEX_HOME ?? join(home, '.codex'), 'AGENTS.md'],
    [join(env.GEMINI_CLI_HOME ?? home, '.gemini'), 'GEMINI.md'],
    [join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'opencode'), 'AGENTS.md'],
    [env.COPILOT_HOME ?? join(home, '.copilot'), 'copilot-instructions.md'],
    [join(home, '.agents'), 'AGENTS.md'],
  ];
}

async function textOf(file: string): Promise<string> {
  const info = await stat(file).catch(() => null);
  return info?.isFile() && info.size <= LARGEST_FILE
    ? (await readFile(file, 'utf8').catch(() => '')).trim()
    : '';
}

async function ownerSkills(folders: string[]): Promise<{ name: string; folder: string; about: string }[]> {
  const skills = [];
  for (const parent of folders) {
    for (const name of await readdir(join(parent, 'skills')).catch(() => [])) {
      const folder = realPath(join(parent, 'skills', name));
      // A link to a folder that holds a CLI's home would hand over its sign-in too.
      if (!folder || folders.some((home) => isWithin(folder, realPath(home) ?? home))) continue;
      const text = await textOf(join(folder, 'SKILL.md'));
      const [, head] = attempt(() => skillHead.parse(parse(/^---\r?\n(.*?)\r?\n---/s.exec(text)![1]!)));
      if (text)
        skills.push({ name, folder, about: head?.description.replace(/\s+/g, ' ').slice(0, 500) ?? '' });
    }
  }
  return uniqBy(skills, ({ name }) => name).slice(0, MOST_SKILLS);
}

/** From the base commit. A file that the CLI loads by itself is left out, and so is a copy of it or a link to it. */
async function repositorySections({ space, run }: RunContext, readsItself: string[]): Promise<string[]> {
  const files = await Promise.all(
    REPOSITORY_FILES.map(async (path) => ({
      path,
      text: (await space.mirror.readFile(run.baseSha!, path))?.trim() ?? '',
    })),
  );
  const loaded = files.filter(({ path }) => readsItself.includes(path)).map(({ text }) => text);
  const quoted = files.filter(({ text }) => /\s/.test(text) && !loaded.includes(text));
  return uniqBy(quoted, ({ text }) => text).map(({ path, text }) =>
    section(`The repository's ${path}`, path, text),
  );
}

/** The same for every backend: the repository's guidance, and the owner's own instructions and skills. */
export async function gatherGuidance(context: RunContext, readsItself: string[]): Promise<Guidance> {
  const folders = ownerFolders(await context.services.ownerEnv());
  const found = await Promise.all(
    folders.map(async (parts) => ({
      path: realPath(join(...parts)) ?? '',
      text: await textOf(join(...parts)),
    })),
  );
  const instructions = uniqBy(
    found.filter(({ text }) => text),
    ({ text }) => text,
  );
  const skills = await ownerSkills(folders.map(([folder]) => folder));
  const listed = skills.map(({ name, folder, about }) => `- ${name} (${join(folder, 'SKILL.md')}): ${about}`);
  return {
    sections: [
      ...instructions.map(({ path, text }) => section("The maintainer's own instructions", path, text)),
      ...(skills.length > 0
        ? [`# The maintainer's skills\n\nRead a skill's file when it fits the work.\n\n${listed.join('\n')}`]
        : []),
      ...(await repositorySections(context, readsItself)),
    ],
    read: [...instructions.map(({ path }) => path), ...skills.map(({ folder }) => folder)],
  };
}
