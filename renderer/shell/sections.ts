import { activity } from '../sections/activity/section.ts';
import { agents } from '../sections/agents/section.ts';
import { audit } from '../sections/audit/section.ts';
import { cost } from '../sections/cost/section.ts';
import { governor } from '../sections/governor/section.ts';
import { home } from '../sections/home/section.ts';
import { inbox } from '../sections/inbox/section.ts';
import { projects } from '../sections/projects/section.ts';
import { review } from '../sections/review/section.ts';
import { runs } from '../sections/runs/section.ts';
import type { Section } from './section.ts';

/** The one list behind the sidebar, the palette, the cards on Home and the manual. */
export const SECTIONS: Section[] = [
  home,
  inbox,
  activity,
  runs,
  agents,
  projects,
  review,
  cost,
  governor,
  audit,
];
