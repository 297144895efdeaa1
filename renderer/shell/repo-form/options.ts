import type { RepoOptions } from '#contract/repos.ts';

export type Commands = Pick<RepoOptions, 'setup' | 'verify' | 'workdir' | 'copy' | 'hosts' | 'registries'>;

export function commandsOf({ setup, verify, workdir, copy, hosts, registries }: RepoOptions): Commands {
  return { setup, verify, workdir, copy, hosts, registries };
}

/** Only the settings, from a proposal. */
export function optionsOf(options: RepoOptions): RepoOptions {
  const { merge, commit, title_style, pull_template, coverage_badge, work, surveys } = options;
  const { review, sentinel, train, e2e } = options;
  return {
    ...commandsOf(options),
    review,
    sentinel,
    train,
    e2e,
    merge,
    commit,
    title_style,
    pull_template,
    coverage_badge,
    work,
    surveys,
  };
}

/** Saving only these keeps the comments and edits that skep.yaml has elsewhere. */
export function changesBetween(before: RepoOptions, after: RepoOptions): Partial<RepoOptions> {
  const keys = Object.keys(after) as (keyof RepoOptions)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]]));
}
