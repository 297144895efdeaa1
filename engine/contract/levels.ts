export const LEVELS = [1, 2, 3, 4, 5, 6] as const;
export const MODES = ['idle', 'quiet', 'busy', 'surge'] as const;
export type Mode = (typeof MODES)[number];

/** What a role may do unasked. Each includes those before it. */
export const RIGHTS = {
  advise: 'Records findings, and writes nothing to the forge',
  comment: 'Also comments',
  issues: 'Also files issues and asks for labels',
  held: 'Also opens pull requests, which are held for you',
  pulls: 'Opens pull requests with no hold',
  merge: 'Its pull requests may be merged',
} as const;
export type Right = keyof typeof RIGHTS;

export interface RoleData {
  about: string;
  /** A `queue` role takes work as it comes. A `survey` role looks over a repository now and then. `code` needs no model. */
  duty: 'queue' | 'survey' | 'asked' | 'code';
  /** At levels 1 to 6. */
  rights: (Right | null)[];
  /** Hours between surveys at levels 1 to 6. Null is off until the owner sets a cadence. */
  surveyHours?: (number | null)[];
  /** Labels, or whole words of a title, that bring an issue to this role. */
  lane?: string[];
}

const [A, C, I, H, P, M] = Object.keys(RIGHTS) as [Right, Right, Right, Right, Right, Right];
const _ = null;

/** Lanes are tried in this order, so that a security fault in a test goes to sec-check. */
export const ROLE_DATA = {
  scanner: {
    about: "Fixes the issues that are in no other role's lane, and looks for bugs.",
    duty: 'queue',
    rights: [_, A, A, I, H, M],
    surveyHours: [_, 4, 4, 4, 4, 1],
  },
  reviewer: {
    about: 'Reads pull requests, with a file and line for each finding.',
    duty: 'queue',
    rights: [_, _, C, C, C, C],
  },
  'sec-check': {
    about: 'Looks for vulnerabilities and risky dependencies, and mends them.',
    duty: 'survey',
    rights: [_, _, _, H, H, P],
    surveyHours: [_, _, _, 4, 4, 2],
    lane: ['security', 'vulnerability', 'cve', 'xss', 'csrf'],
  },
  'ci-maintainer': {
    about: 'Keeps builds, workflows and dependencies healthy.',
    duty: 'survey',
    rights: [_, _, A, H, H, P],
    surveyHours: [_, _, 4, 4, 4, 3],
    lane: ['ci', 'dependencies', 'deps'],
  },
  quality: {
    about: 'Closes gaps in the tests, and mends flaky ones.',
    duty: 'survey',
    rights: [_, A, H, H, H, P],
    surveyHours: [_, 6, 2, 2, 2, 3],
    lane: ['test', 'tests', 'testing', 'coverage', 'flaky'],
  },
  guide: {
    about: 'Checks that the documents are true and that a newcomer can follow them.',
    duty: 'survey',
    rights: [A, A, A, I, H, P],
    surveyHours: [4, 4, 4, 4, 4, 4],
    lane: ['docs', 'documentation', 'readme'],
  },
  architect: {
    about: 'Looks after the design, and does the refactoring.',
    duty: 'survey',
    rights: [_, _, _, _, H, P],
    surveyHours: [_, _, _, _, 4, 2],
    lane: ['architecture', 'refactor', 'refactoring'],
  },
  strategist: {
    about: 'Keeps the roadmap and the priorities in step with the project.',
    duty: 'survey',
    rights: [_, _, _, _, H, P],
    surveyHours: [_, _, _, _, 4, _],
    lane: ['roadmap'],
  },
  adjudicator: {
    about: "Advises on Skep's own pull requests that are stuck.",
    duty: 'queue',
    rights: [_, _, _, _, H, P],
  },
  dedupe: {
    about: 'Finds issues that repeat each other. It only recommends.',
    duty: 'survey',
    rights: [_, _, _, _, I, I],
    surveyHours: [_, _, _, _, 24, 24],
  },
  telemetry: {
    about: 'Adds metrics, traces and structured logs.',
    duty: 'survey',
    rights: [_, _, _, _, H, P],
    surveyHours: [_, _, _, _, _, _],
    lane: ['telemetry', 'observability'],
  },
  operations: {
    about: 'Adds health checks, runbooks and ways to roll back.',
    duty: 'survey',
    rights: [_, _, _, _, H, P],
    surveyHours: [_, _, _, _, _, _],
    lane: ['operations', 'runbook'],
  },
  outreach: {
    about: 'Looks after what contributors and users meet first.',
    duty: 'survey',
    rights: [_, _, _, _, _, P],
    surveyHours: [_, _, _, _, _, _],
    lane: ['outreach', 'community'],
  },
  brainstorm: {
    about: 'Suggests features and directions when you ask.',
    duty: 'asked',
    rights: [A, A, A, A, A, A],
  },
  supervisor: {
    about: 'Notices stalled runs, limits and spent budgets. It is code, and uses no model.',
    duty: 'code',
    rights: [_, A, A, A, A, A],
  },
} satisfies Record<string, RoleData>;

/** It takes the issues that no lane claims, and whatever the owner starts without naming a role. */
export const FALLBACK_ROLE = 'scanner';

export function roleData(role: string): RoleData | undefined {
  return Object.hasOwn(ROLE_DATA, role) ? ROLE_DATA[role as keyof typeof ROLE_DATA] : undefined;
}

export const SURVEY_ROLES: string[] = Object.keys(ROLE_DATA).filter((role) => roleData(role)!.surveyHours);

/** A role that the owner has added may do nothing unasked. */
export function rightOf(role: string, level: number): Right | null {
  return roleData(role)?.rights[level - 1] ?? null;
}

export function hasRight(role: string, level: number, needed: Right): boolean {
  const order: unknown[] = Object.keys(RIGHTS);
  return order.indexOf(rightOf(role, level)) >= order.indexOf(needed);
}

/** Skep's pull requests get the label `hold` at these levels. */
export function holdsPulls(level: number): boolean {
  return level >= 3 && level <= 5;
}

/** The actionable items for one repository above which each mode begins, at levels 1 to 6. */
export const THRESHOLDS = [
  { quiet: 2, busy: 10, surge: 20 },
  { quiet: 2, busy: 10, surge: 20 },
  { quiet: 3, busy: 10, surge: 15 },
  { quiet: 2, busy: 5, surge: 10 },
  { quiet: 2, busy: 5, surge: 10 },
  { quiet: 2, busy: 5, surge: 10 },
];
