import { shallowReactive } from 'vue';
import type { AppliedDecision, DecisionPreview } from '#contract/decide.ts';
import { messageOf } from '#contract/errors.ts';
import { call } from '../../bridge.ts';

/** One item, from its preview to its result. A preview never changes by itself, so a yes is to what was read. */
export interface Deciding {
  item: string;
  title: string;
  preview: DecisionPreview | null;
  result: AppliedDecision | null;
  problem: string | null;
}

export function deciding(item: string, title: string): Deciding {
  return shallowReactive({ item, title, preview: null, result: null, problem: null });
}

/** `ask` lets a model's run start. */
export async function look(one: Deciding, ask: boolean): Promise<void> {
  try {
    one.preview = await call('decide.preview', { item: one.item, ask });
    one.problem = null;
  } catch (error) {
    one.problem = messageOf(error);
  }
}

/** After a refusal it shows what Skep would do now. */
export async function carryOut(one: Deciding): Promise<void> {
  try {
    one.result = await call('decide.apply', { item: one.item, token: one.preview!.token! });
    one.problem = null;
  } catch (error) {
    await look(one, false);
    one.problem = messageOf(error);
  }
}
