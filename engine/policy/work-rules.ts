import type { Settings } from '../contract/settings.ts';

/** Which items Skep may work on in one repository. Everything is in lower case. */
export interface WorkRules {
  trustedAuthors: string[];
  requiredLabels: string[];
  exemptLabels: string[];
  holdLabels: string[];
  agentLabels: string[];
}

const USUAL_EXEMPT_LABELS = [
  'needs-human',
  'needs-decision',
  'needs-direction',
  'needs-spec',
  'question',
  'discussion',
];

/** A label can start a workflow or a merge, so agents get only ones that merely describe. */
const USUAL_AGENT_LABELS = [
  'bug',
  'enhancement',
  'documentation',
  'performance',
  'tests',
  'needs-info',
  'needs-human',
  'needs-decision',
];

export function folded(name: string): string {
  return name.trim().toLowerCase();
}

/** The first of the labels that is in the list: a whole label, in any case. */
export function labelAmong(labels: string[], list: string[]): string | undefined {
  return labels.find((label) => list.includes(folded(label)));
}

export function workRulesOf(settings: Settings, repo: string): WorkRules {
  const work = {
    ...settings.work,
    ...settings.repos.find(({ name }) => folded(name) === folded(repo))?.work,
  };
  return {
    trustedAuthors: (work.trusted_authors ?? []).map((login) => folded(login).replace(/^@/, '')),
    requiredLabels: (work.required_labels ?? []).map(folded),
    exemptLabels: (work.exempt_labels ?? USUAL_EXEMPT_LABELS).map(folded),
    holdLabels: (work.hold_labels ?? []).map(folded),
    agentLabels: (work.agent_labels ?? USUAL_AGENT_LABELS).map(folded),
  };
}
