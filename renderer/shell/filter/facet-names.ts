import { Clock, CircleX, GitMergeConflict, Link } from '@lucide/vue';
import { QUIET_DAYS, type Facet, type Signal } from '#contract/facets.ts';
import { OUTSIDE_REASONS } from '#contract/stages.ts';
import { BAND_LOOKS, PILE_LOOKS } from '../looks.ts';
import type { Look } from '../../ui/command.ts';

export const SIGNAL_LOOKS: Record<Signal, Look> = {
  held: PILE_LOOKS.held,
  failing: { label: 'Failing checks', icon: CircleX, tone: 'bad' },
  conflict: { label: 'Conflict', icon: GitMergeConflict, tone: 'bad' },
  covered: { label: 'Covered', icon: Link, tone: 'neutral' },
  quiet: { label: `No activity for ${QUIET_DAYS} days`, icon: Clock, tone: 'neutral' },
};

function labelsOf(looks: Record<string, Look>): Record<string, string> {
  return Object.fromEntries(Object.entries(looks).map(([value, { label }]) => [value, label]));
}

export interface FacetNames {
  title: string;
  /** A facet without these takes its values from the items. */
  values?: Record<string, string>;
}

export const FACET_NAMES: Record<Facet, FacetNames> = {
  repo: { title: 'Repository' },
  kind: { title: 'Type', values: { issue: 'Issue', pr: 'Pull request' } },
  pile: { title: 'Pile', values: labelsOf(PILE_LOOKS) },
  band: { title: 'Band', values: labelsOf(BAND_LOOKS) },
  outside: { title: 'Why outside', values: OUTSIDE_REASONS },
  claim: {
    title: 'Claim',
    values: { claimed: 'Claimed', unclaimed: 'Unclaimed', covered: 'Covered by a pull request' },
  },
  signal: { title: 'Signal', values: labelsOf(SIGNAL_LOOKS) },
  author: { title: 'Author', values: { person: 'A person', bot: 'A bot', skep: 'Skep' } },
  label: { title: 'Label' },
};

export function valueName(facet: Facet, value: string): string {
  return FACET_NAMES[facet].values?.[value] ?? value;
}
