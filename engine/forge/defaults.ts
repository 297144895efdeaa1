import type { BranchRules } from './forge.ts';

export const NO_RULES: BranchRules = {
  requiredChecks: [],
  requiredApprovals: 0,
  strict: false,
  mergeQueue: false,
  signedCommits: false,
  mergeMethods: null,
};

export const NEW_LABEL_COLOR = 'd9a521';
