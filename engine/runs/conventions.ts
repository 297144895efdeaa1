import { SkepError } from '../contract/errors.ts';
import { withoutClosing } from '../contract/references.ts';
import { styledTitle } from '../contract/titles.ts';
import { ownerSigning, type Seal } from '../git/seal.ts';
import { commitIdentity, ownerFolder } from '../workspaces/identity.ts';
import { pathParts } from '../workspaces/workdir.ts';
import type { RunContext } from './run-context.ts';

const LONGEST_TEMPLATE = 10_000;
const HEADING = /^#{1,6} +(.+?)[ #]*$/gm;
const ASKS_FOR_SUMMARY = /^#{1,6} .*\b(summary|description|what|changes?|overview)\b.*$/im;

/** Styled first, since `fix: #12 …` would close an issue too. */
export function titleFor({ repoSettings }: RunContext, title: string): string {
  return withoutClosing(styledTitle(title, repoSettings.title_style)).replaceAll('\0', '').slice(0, 250);
}

export async function sealOf({ repoSettings, services }: RunContext): Promise<Seal | null> {
  const { sign, sign_off: signOff } = repoSettings.commit;
  if (!sign && !signOff) return null;
  const identity = await commitIdentity(repoSettings);
  if (!identity) {
    throw new SkepError(
      'invalid',
      `Commits here are ${sign ? 'signed' : 'signed off'}, which needs your name and email. Give them in the repository's settings, and retry.`,
    );
  }
  const signing = sign ? await ownerSigning(await services.ownerEnv(), ownerFolder(repoSettings)) : null;
  return { identity, signOff, signing };
}

/** From the base commit, so that the agent cannot rewrite it. Null if there is none there. */
export async function pullTemplate({ repoSettings, space, run }: RunContext): Promise<string | null> {
  const path = repoSettings.pull_template;
  const text = path && (await space.mirror.readFile(run.baseSha!, pathParts(path).join('/')));
  return text?.replaceAll('\r\n', '\n').trim().slice(0, LONGEST_TEMPLATE) || null;
}

/** The summary itself if it follows the template; otherwise the template, with the summary in its place and no box ticked. */
export function inTemplate(summary: string, template: string | null): string {
  const form = template
    ?.replace(/<!--[^]*?(-->|$)/g, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  if (!form) return summary;
  const headings = [...form.matchAll(HEADING)].map(([, words]) => words!);
  const landmarks = headings.length > 0 ? headings : [form.split('\n')[0]!.replace(/^\W*\[.\]/, '')];
  const written = summary.toLowerCase();
  const followed = (words: string): boolean =>
    written.includes(`${headings.length > 0 ? '# ' : ''}${words.toLowerCase()}`);
  if (landmarks.some(followed)) return summary;
  return ASKS_FOR_SUMMARY.test(form)
    ? form.replace(ASKS_FOR_SUMMARY, (heading) => `${heading}\n\n${summary}`)
    : `${summary}\n\n${form}`;
}

/** What the agent is told about how this repository works. */
export async function conventionNotes(context: RunContext): Promise<string[]> {
  const { workdir, title_style: style, commit } = context.repoSettings;
  const copied = (await context.space.copies()).map(({ path }) => path);
  const template = await pullTemplate(context);
  return [
    workdir && `The project is in \`${workdir}\`. Work there; Skep's commands start in that folder.`,
    copied.length > 0 &&
      `These files are the maintainer's own. Never commit them or their contents. Edits to them are discarded, so report a blocker if one needs a change: ${copied.join(', ')}`,
    style === 'conventional' &&
      'Write commit subjects and the title of the change as Conventional Commits, such as `fix(parser): accept empty input`.',
    (commit.sign || commit.sign_off) &&
      'Skep signs or signs off your commits afterwards. Do neither yourself.',
    template &&
      `Write the summary for \`describe_change\` by filling in this template. Tick only what is true.\n\n${template.replace(/^/gm, '    ')}`,
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}
