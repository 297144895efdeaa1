import type { Alert } from '../../contract/sentinel.ts';
import { countLines, isUnread, type ChangedFile } from '../changed-file.ts';
import { fold, isTest } from '../paths.ts';
import { lineOfKey } from '../tables.ts';
import { within, type Tree } from '../tree.ts';
import { Reach, type Part } from './reach.ts';
import { TEST_RUNNERS } from './tool-settings.ts';

export interface Commands {
  verify?: string;
  setup?: string;
  workdir?: string;
}

const WORDS: Record<Part['kind'], string> = {
  script: 'a script that the COMMAND runs',
  recipe: 'a target or a variable that the COMMAND uses',
  file: 'a file that the COMMAND runs',
  settings: 'the settings of a tool that the COMMAND runs',
};

/** Compares what each command reaches before and after. */
export async function verifyDefinition(
  trees: [before: Tree, after: Tree],
  files: ChangedFile[],
  { verify, setup, workdir = '' }: Commands,
): Promise<Alert[]> {
  const alerts = new Map<string, Alert>();
  const byName = new Map(files.flatMap((file) => [file.name, file.before?.name].map((name) => [name, file])));
  for (const [title, command] of [
    ['verify command', verify],
    ['set-up command', setup],
  ] as const) {
    if (!command?.trim()) continue;
    const [old, now] = trees.map((tree) => new Reach(tree)) as [Reach, Reach];
    for (const reach of [old, now]) {
      await reach.command(command, within('.', workdir));
      if (command === verify) await reach.settings(TEST_RUNNERS);
    }
    const alert = (path: string, detail: string, line: number | null = null): void => {
      if (!alerts.has(path))
        alerts.set(path, { rule: 'verify_definition', path, line, detail: detail.replace('COMMAND', title) });
    };
    if (files[0] && !(old.isComplete && now.isComplete))
      alert(files[0].path, 'The COMMAND reaches too much to check.');
    for (const file of command === verify ? files : [])
      if (await changesPytestHooks(file)) alert(file.path, `It changes ${WORDS.settings}.`);

    const differing = [...new Map([...old.parts, ...now.parts])]
      .filter(([id]) => old.parts.get(id)?.value !== now.parts.get(id)?.value)
      .map(([, part]) => part);
    // A file that only came into reach is not to blame, unless nothing else is: then a link has moved.
    const edited = differing.filter(({ path }) => byName.has(fold(path)));
    for (const { path, kind, key } of edited.length > 0 ? edited : differing) {
      const file = byName.get(fold(path));
      if (kind === 'file' && file && (await onlyEditsTests(file))) continue;
      const text = file?.after?.text;
      alert(
        path,
        `It changes ${WORDS[kind]}.`,
        text && kind === 'script' ? lineOfKey(text, 'scripts', key) : null,
      );
    }
  }
  return [...alerts.values()];
}

const RUNNER = /\.(sh|bats)$|(^|\/)(run|index|all|main|setup|helper|harness|bootstrap)[^/]*$/;
const CUTS_SHORT = /exit|\.only\b|\bskip|\/\*(?!\*)|^return\b|uncaughtException/i;
const ASSERTION = /^(?! ?(\/\/|#)).*?\b(assert|expect|throw\b|raise\b|exit|t\.\w+\()/;

/** With a command such as `node test.js`, all work on the tests would otherwise be an alert. */
async function onlyEditsTests({ name, before, after, added, removed }: ChangedFile): Promise<boolean> {
  if (!before?.text || !after?.text || before.path !== after.path || before.mode !== after.mode) return false;
  if (!isTest(name) || RUNNER.test(name) || added.length === 0) return false;
  if ((await countLines(added, CUTS_SHORT)) > 0) return false;
  return (await countLines(added, ASSERTION)) >= (await countLines(removed, ASSERTION));
}

/** The rest of a conftest.py is fixtures, which change with the tests. */
async function changesPytestHooks(file: ChangedFile): Promise<boolean> {
  const { name, added, removed } = file;
  if (!/(^|\/)conftest\.py$/.test(name)) return false;
  const hook = /\bpytest_\w+|collect_ignore|exit|autouse|\bskip|xfail/;
  return isUnread(file) || (await countLines([...added, ...removed], hook)) > 0;
}
