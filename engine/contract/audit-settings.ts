import { z } from 'zod';
import { KEEP_DAYS } from './audit-words.ts';

export const auditSettings = z.strictObject({
  keep_days: z
    .int()
    .min(KEEP_DAYS.least)
    .max(KEEP_DAYS.most)
    .default(KEEP_DAYS.usual)
    .describe('How long entries of the audit log are kept, and so the history of items and runs'),
});
