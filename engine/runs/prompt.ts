import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Concern, Verification } from '../contract/runs.ts';
import type { Role } from '../contract/settings.ts';
import type { ItemText } from '../contract/tools.ts';

export const CARRY_ON =
  'Your last turn was interrupted. Look at what is in the workspace and finish the task.';

export async function buildPrompt(parts: {
  resources: string;
  role: Role;
  text: ItemText;
  verify: string | null;
  conventions: string[];
  followUps: string[];
}): Promise<string> {
  const { text, verify } = parts;
  const sections = [
    (await readFile(join(parts.resources, 'prompts', `${parts.role}.md`), 'utf8')).trim(),
    verify && `Skep will run this on a clean checkout of your commit, and it must pass:\n\n    ${verify}`,
    ...parts.conventions,
    text.item ? `# Issue ${text.item}: ${text.title}` : '# Task',
    text.body,
    ...text.comments.map(({ author, body }) => `## Comment by ${author}\n\n${body}`),
    ...parts.followUps.map((followUp) => `# Since then\n\n${followUp}`),
  ];
  // A NUL cannot be passed in an argument.
  return `${sections.filter(Boolean).join('\n\n').replaceAll('\0', '')}\n`;
}

export function verifyFailedNote({ command, sha, output }: Verification): string {
  const indented = output.replace(/^/gm, '    ');
  return `\`${command}\` failed on a clean checkout of your commit ${sha.slice(0, 8)}. Find out why, mend it and commit. Its output ended with:\n\n${indented}`;
}

export function ownerNote(note: string, question: string | null): string {
  return `${question ? `You asked:\n\n${question}\n\n` : ''}The maintainer says:\n\n${note}`;
}

export function concernInWords({ path, detail }: Concern): string {
  return path ? `${detail} (${path})` : detail;
}

export function concernsNote(concerns: Concern[]): string {
  const listed = concerns.map((concern) => `- ${concernInWords(concern)}`).join('\n');
  return `Your commits were not pushed:\n\n${listed}\n\nMend that. Anything that must not be pushed has to leave the branch's history too.`;
}

export function copiedFileNote(path: string): string {
  return `Your commits hold ${path} or its contents, which are the maintainer's own and can never be pushed. A later commit that removes them is not enough: rewrite the branch so that no commit holds them, and leave no copy in another file.`;
}

export function nestedRepositoryNote(path: string): string {
  return `${path} is a git repository of its own, so your commit holds none of its files. Remove its .git, run \`git rm --cached\` on the folder, add its files and commit.`;
}
