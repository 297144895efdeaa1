import {
  USUAL_REVIEW,
  USUAL_SENTINEL,
  USUAL_TRAIN,
  type ApprovalRule,
  type ReviewSettings,
  type SentinelSettings,
  type TrainSettings,
} from '../contract/merge-settings.ts';
import { LOCAL_FORGE, type Settings } from '../contract/settings.ts';
import { isSwitchedOff, lanesAt } from './cadence.ts';

/** Which items Skep may work on in one repository, and on what terms. Authors and labels are in lower case. */
export interface WorkRules {
  trustedAuthors: string[];
  requiredLabels: string[];
  exemptLabels: string[];
  holdLabels: string[];
  agentLabels: string[];
  level: number;
  /** The roles that take issues unasked. */
  lanes: string[];
  isLocal: boolean;
  hasVerify: boolean;
  review: ReviewSettings;
  reviewsUnasked: boolean;
  sentinel: SentinelSettings;
  /** Changes with whatever the sentinel's findings rest on. */
  sentinelKey: string;
  train: TrainSettings;
  approvals: ApprovalRule[];
}

const USUAL_EXEMPT_LABELS = ['needs-decision', 'needs-direction', 'needs-spec', 'question', 'discussion'];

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

/** Every derivation asks, and the answer changes only with the settings. */
const known = new WeakMap<Settings, Map<string, WorkRules>>();

export function workRulesOf(settings: Settings, repo: string): WorkRules {
  if (!known.has(settings)) known.set(settings, new Map());
  const byRepo = known.get(settings)!;
  if (!byRepo.has(repo)) byRepo.set(repo, readRules(settings, repo));
  return byRepo.get(repo)!;
}

function readRules(settings: Settings, repo: string): WorkRules {
  const own = settings.repos.find(({ name }) => folded(name) === folded(repo));
  const work = { ...settings.work, ...own?.work };
  const level = own?.level ?? settings.level;
  const review = { ...USUAL_REVIEW, ...settings.review, ...own?.review };
  const sentinel = { ...USUAL_SENTINEL, ...settings.sentinel, ...own?.sentinel };
  return {
    isLocal: own?.forge === LOCAL_FORGE,
    hasVerify: Boolean(own?.verify),
    review,
    reviewsUnasked: review.auto !== 'off' && !isSwitchedOff(settings, 'reviewer', level),
    sentinel,
    sentinelKey: JSON.stringify([sentinel, own?.verify, own?.setup, own?.workdir]),
    train: { ...USUAL_TRAIN, ...settings.train, ...own?.train },
    approvals: settings.approvals.filter(
      ({ repos }) => !repos?.length || repos.map(folded).includes(folded(repo)),
    ),
    level,
    lanes: lanesAt(settings, level),
    trustedAuthors: (work.trusted_authors ?? []).map((login) => folded(login).replace(/^@/, '')),
    requiredLabels: (work.required_labels ?? []).map(folded),
    exemptLabels: (work.exempt_labels ?? USUAL_EXEMPT_LABELS).map(folded),
    holdLabels: (work.hold_labels ?? []).map(folded),
    agentLabels: (work.agent_labels ?? USUAL_AGENT_LABELS).map(folded),
  };
}
