import type { SentinelSettings } from '../contract/merge-settings.ts';
import { SENTINEL_RULES, type Alert, type SentinelRule } from '../contract/sentinel.ts';
import type { Mirror } from '../git/mirror.ts';
import { matchesAny } from '../policy/approval-rules.ts';
import { aliasesIn, importedInstructions } from './aliases.ts';
import { bumpsVersions } from './bump/is-bump.ts';
import type { ChangedFile, Finding } from './changed-file.ts';
import { listChanges, readFiles } from './changes.ts';
import { remoteCodeExecution, testRemoval } from './code-rules.ts';
import { pace } from './pace.ts';
import { agentInstructions, ownerSelfNomination, securityPolicyEdit, sensitivePath } from './path-rules.ts';
import { Blobs, Tree } from './tree.ts';
import { verifyDefinition, type Commands } from './verify/definition.ts';
import { ciGateWeakening, permissionEscalation, secretExposure } from './workflow-rules.ts';

export interface Asked extends Commands {
  baseSha: string;
  headSha: string;
  author: string;
  isTrustedBot: boolean;
  settings: SentinelSettings;
}

export interface Reading {
  /** By rule, then by path. */
  alerts: Alert[];
  /** Whether only the versions of dependencies change. */
  isBump: boolean;
  /** Both names of a renamed file. */
  paths: string[];
  /** Added plus removed. */
  lines: number;
}

/** For each rule, so that a flood from one cannot hide another. */
export const MOST_ALERTS = 10;
const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

type FileRules = Record<
  Exclude<SentinelRule, 'verify_definition'>,
  (file: ChangedFile) => Finding[] | Promise<Finding[]>
>;

/** What the sentinel makes of all that `headSha` changes since it parted from `baseSha`. */
export async function readChange(mirror: Mirror, asked: Asked): Promise<Reading> {
  const [base, head] = await Promise.all([mirror.commit(asked.baseSha), mirror.commit(asked.headSha)]);
  const start = (await mirror.mergeBase(base, head)) ?? EMPTY_TREE;
  const { changes, lines } = await listChanges(mirror, start, head);
  const paths = [...new Set(changes.flatMap(({ path, from }) => (from ? [from, path] : [path])))];

  // The links are read first, so that large files cannot use up their room.
  const blobs = new Blobs(mirror);
  const [before, after] = [await Tree.read(mirror, start, blobs), await Tree.read(mirror, head, blobs)];
  const files = await readFiles(changes, blobs);

  let isBump = changes.length > 0 && changes.every(({ status }) => status === 'M');
  for (const file of files) isBump &&= await bumpsVersions(file);
  if (isBump && asked.isTrustedBot) return { alerts: [], isBump, paths, lines };

  const rules = await fileRules(asked, after);
  const seen = await underEveryName(files, after);
  const alerts: Alert[] = [];
  for (const rule of Object.keys(SENTINEL_RULES) as SentinelRule[]) {
    if (asked.settings.off.includes(rule)) continue;
    const found =
      rule === 'verify_definition'
        ? await verifyDefinition([before, after], files, asked)
        : await apply(rule, rules, seen);
    alerts.push(...shortened(found));
  }
  return { alerts, isBump, paths, lines };
}

async function fileRules({ author, settings }: Asked, tree: Tree): Promise<FileRules> {
  const [isListed, isIgnored] = [matchesAny(settings.paths), matchesAny(settings.ignore)];
  const imported = await importedInstructions(tree);
  return {
    sensitive_path: (file) => sensitivePath(file, { isListed, isIgnored, clashes: tree.clashes }),
    owner_self_nomination: (file) => ownerSelfNomination(file, author),
    permission_escalation: permissionEscalation,
    secret_exposure: secretExposure,
    ci_gate_weakening: ciGateWeakening,
    test_removal: testRemoval,
    security_policy_edit: securityPolicyEdit,
    remote_code_execution: remoteCodeExecution,
    agent_instructions: (file) => agentInstructions(file, imported),
  };
}

async function underEveryName(files: ChangedFile[], tree: Tree): Promise<ChangedFile[]> {
  const aliasesOf = await aliasesIn(tree);
  const seen: ChangedFile[] = [];
  for (const file of files) {
    seen.push(file);
    await pace();
    for (const name of aliasesOf(file.name)) {
      const { before, after } = file;
      seen.push({ ...file, name, before: before && { ...before, name }, after: after && { ...after, name } });
    }
  }
  return seen;
}

async function apply(rule: keyof FileRules, rules: FileRules, files: ChangedFile[]): Promise<Alert[]> {
  const alerts = new Map<string, Alert>();
  for (const file of files) {
    await pace();
    for (const { detail, line = null } of await rules[rule](file))
      alerts.set(`${file.path}\0${detail}`, { rule, path: file.path, line, detail });
  }
  return [...alerts.values()];
}

function shortened(alerts: Alert[]): Alert[] {
  const sorted = alerts.toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const [kept, left] = [sorted.slice(0, MOST_ALERTS), sorted.length - MOST_ALERTS];
  const last = kept.at(-1);
  if (!last || left <= 0) return kept;
  return kept.with(-1, { ...last, detail: `${last.detail.slice(0, -1)}, and this rule found ${left} more.` });
}
