import type { CheckedInput } from '../contract/index.ts';
import type { Concern, Verification } from '../contract/runs.ts';
import type { ItemText } from '../contract/tools.ts';

export function carryOn(promptFile: string): string {
  return `Your last turn was interrupted. Look at what is in the workspace and finish the task. The task and all that was added to it are in ${promptFile}.`;
}

export function buildPrompt(parts: {
  isReview: boolean;
  instructions: string;
  verify: string | null;
  notes: string[];
  text: ItemText;
  /** What the owner added when they started a run on an issue. */
  request: string | null;
  attachments: string | null;
  followUps: string[];
}): string {
  const { text, verify, request } = parts;
  const sections = [
    parts.instructions,
    verify && `Skep will run this on a clean checkout of your commit, and it must pass:\n\n    ${verify}`,
    ...parts.notes,
    text.item ? `# ${parts.isReview ? 'Pull request' : 'Issue'} ${text.item}: ${text.title}` : '# Task',
    text.body,
    ...text.comments.map(({ author, body }) => `## Comment by ${author}\n\n${body}`),
    request && `# From the maintainer\n\n${request}`,
    parts.attachments,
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

export function lineComments(lines: CheckedInput<'runs.send'>['lines']): string {
  return lines
    .map(({ path, line, side, code, comment }) => {
      const place = `On ${path}, line ${line}${side === 'old' ? ' of the old version' : ''}:`;
      return [place, code.trim() && code.replace(/^/gm, '    '), comment].filter(Boolean).join('\n\n');
    })
    .join('\n\n');
}

/** For a run whose conversation went with its workspace. */
export function earlierWordsNote(said: string): string {
  return `You have worked on this before, and your last message was:\n\n${said}`;
}

export function concernInWords({ path, detail }: Concern): string {
  return path ? `${detail} (${path})` : detail;
}

export function concernsNote(concerns: Concern[]): string {
  if (concerns.length === 0) return 'Your commits were not pushed: the maintainer sent them back.';
  const listed = concerns.map((concern) => `- ${concernInWords(concern)}`).join('\n');
  return `Your commits were not pushed:\n\n${listed}\n\nMend that. Anything that must not be pushed has to leave the branch's history too.`;
}

export function adoptedCommitsNote(sha: string): string {
  return `Your branch no longer holds ${sha}, the contributor's last commit. Their commits must stay exactly as they were: put the branch back on that commit, and add your changes on top of it.`;
}

export function copiedFileNote(path: string): string {
  return `Your commits hold ${path} or its contents, which are the maintainer's own and can never be pushed. A later commit that removes them is not enough: rewrite the branch so that no commit holds them, and leave no copy in another file.`;
}

export function rewrittenNote(pushedSha: string): string {
  return `Your pull request is at ${pushedSha}, and Skep never forces a push, so your branch must still hold that commit. Do not amend or rebase: put your changes in new commits on top of it.`;
}

export function unresolvedNote(path: string): string {
  return `${path} still holds the markers of a merge conflict. Resolve it, in every file that has them, and commit.`;
}

export function nestedRepositoryNote(path: string): string {
  return `${path} is a git repository of its own, so your commit holds none of its files. Remove its .git, run \`git rm --cached\` on the folder, add its files and commit.`;
}
