import { z } from 'zod';
import { duration } from './setting-parts.ts';

export const decideSettings = z.strictObject({
  model: z
    .boolean()
    .default(false)
    .describe('When you let Skep decide and no rule fits, ask a model, in a run of the adjudicator'),
  deadline: duration('1s')
    .prefault('30m')
    .describe('How long a decision may go without its effect before you are told'),
});
