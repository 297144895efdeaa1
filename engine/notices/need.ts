import type { Notice } from '../host.ts';

export interface Need extends Notice {
  subject: string;
  /** The owner is told again only when this changes. */
  cause: string;
}
