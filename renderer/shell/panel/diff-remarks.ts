import { CircleAlert, Info, OctagonAlert, ShieldAlert, ShieldCheck } from '@lucide/vue';
import { standingReviews, type Evidence } from '#contract/review.ts';
import type { Finding } from '#contract/runs.ts';
import { SENTINEL_RULES } from '#contract/sentinel.ts';
import type { Look } from '../../ui/command.ts';
import type { Remark } from '../../ui/diff/rows.ts';
import { shortSha } from '../../ui/words.ts';

const PRIORITIES: Record<Finding['priority'], Look> = {
  P0: { label: 'P0', icon: OctagonAlert, tone: 'bad' },
  P1: { label: 'P1', icon: CircleAlert, tone: 'bad' },
  P2: { label: 'P2', icon: Info, tone: 'active' },
  P3: { label: 'P3', icon: Info, tone: 'neutral' },
};

function alertLook({ alertsAreNotes, clearedAt }: Evidence): Look {
  if (alertsAreNotes) return { label: 'Note', icon: Info, tone: 'neutral' };
  if (clearedAt !== null) return { label: 'Cleared', icon: ShieldCheck, tone: 'neutral' };
  return { label: 'Alert', icon: ShieldAlert, tone: 'attention' };
}

/** A commit's alerts, then its findings with the gravest first. */
export function remarksOn(head: Evidence): Remark[] {
  const alerts = head.alerts.map(({ rule, path, line, detail }, index): Remark => {
    const words = { title: SENTINEL_RULES[rule], detail, isMarkdown: false, by: 'Sentinel' };
    return { id: `alert ${index}`, path, line, look: alertLook(head), ...words };
  });
  const findings = standingReviews(head.reviews).flatMap(({ findings, backend, model, perspective }) => {
    const by = [
      `Review by ${backend}`,
      model,
      perspective !== 'whole' && perspective,
      head.follows && `line numbers as at ${shortSha(head.follows)}`,
    ];
    return findings.map(({ id, priority, ...finding }): Remark => ({
      ...finding,
      id: `finding ${id}`,
      look: PRIORITIES[priority],
      isMarkdown: true,
      by: by.filter(Boolean).join(' · '),
    }));
  });
  return [...alerts, ...findings.toSorted((a, b) => a.look.label.localeCompare(b.look.label))];
}
