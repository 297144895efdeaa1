import type { SentinelSettings } from '../contract/merge-settings.ts';
import { SENTINEL_RULES, type Alert, type SentinelRule } from '../contract/sentinel.ts';
import type { Mirror } from '../git/mirror.ts';
import { matchesAny } from '../policy/approval-rules.ts';
import type { ChangedFile, Finding } from './changed-file.ts';
import { blobsToRead, listChanges, readFile } from './changes.ts';
import { remoteCodeExecution, testRemoval } from './code-rules.ts';
import { agentInstructions, ownerSelfNomination, securityPolicyEdit, sensitivePath } from './path-rules.ts';
import { Blobs } from './tree.ts';
import { ciGateWeakening, permissionEscalation, secretExposure } from './workflow-rules.ts';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const RULES: Partial<
  Record<SentinelRule, (file: ChangedFile, author: string) => Finding[] | Promise<Finding[]>>
> = {
  sensitive_path: sensitivePath,
  owner_self_nomination: ownerSelfNomination,
  permission_escalation: permissionEscalation,
  secret_exposure: secretExposure,
  ci_gate_weakening: ciGateWeakening,
  test_removal: testRemoval,
  security_policy_edit: securityPolicyEdit,
  remote_code_execution: remoteCodeExecution,
  agent_instructions: agentInstructions,
};

export async function readChange(
  mirror: Mirror,
  asked: {
    baseSha: string;
    headSha: string;
    author: string;
    isTrustedBot: boolean;
    settings: SentinelSettings;
    verify?: string;
    setup?: string;
    workdir?: string;
  },
): Promise<{ alerts: Alert[]; isBump: boolean; paths: string[]; lines: number }> {
  const [base, head] = await Promise.all([mirror.commit(asked.baseSha), mirror.commit(asked.headSha)]);
  const { changes, lines } = await listChanges(
    mirror,
    (await mirror.mergeBase(base, head)) ?? EMPTY_TREE,
    head,
  );
  const blobs = new Blobs(mirror);
  await blobs.load(changes.flatMap(blobsToRead));
  const rules = (Object.keys(SENTINEL_RULES) as SentinelRule[]).filter(
    (rule) => !asked.settings.off.includes(rule),
  );
  const [isListed, isIgnored] = [matchesAny(asked.settings.paths), matchesAny(asked.settings.ignore)];
  const alerts: Alert[] = [];
  for (const change of changes) {
    const file = await readFile(change, blobs);
    for (const rule of rules) {
      if (rule === 'sensitive_path' && isIgnored(file.path)) continue;
      const findings =
        rule === 'sensitive_path' && isListed(file.path)
          ? [{ detail: 'It changes a path that you listed as sensitive.' }]
          : ((await RULES[rule]?.(file, asked.author)) ?? []);
      for (const { detail, line = null } of findings as Finding[])
        alerts.push({ rule, path: file.path, line, detail });
    }
  }
  return {
    alerts: alerts.slice(0, 100),
    isBump: false,
    paths: changes.flatMap(({ path, from }) => (from ? [from, path] : [path])),
    lines,
  };
}
