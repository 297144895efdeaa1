import { z } from 'zod';
import { call } from './define.ts';

/** All that Skep can do as the owner's delegate. Nothing here merges, approves, accepts or clears. */
export const MOVES = [
  'finish',
  'duplicate',
  'supersede',
  'decline',
  'retry',
  'answer',
  'direct',
  'send-back',
  'update',
  'review',
  'pass-on',
  'reevaluate',
] as const;
export type Move = (typeof MOVES)[number];

/** What a model handed in. Nothing about it is known to fit yet. */
export interface ModelAnswer {
  move: string;
  why: string;
  message: string;
}

/**
 * - `waiting`: its effect is still to come
 * - `ineffective`: its deadline has passed, or the item has come back as it was
 * - `overtaken`: the item has moved some other way
 * - `failed`: it was refused when Skep tried to carry it out
 */
export type DecisionState = 'waiting' | 'effective' | 'ineffective' | 'overtaken' | 'failed';

/** The most that `title`, `note`, `would`, `why` and `next` hold together. */
export const MOST_PREVIEW_WORDS = 60;

export interface DecisionPreview {
  item: string;
  /**
   * - `proposed`: `decide.apply` takes its `token`
   * - `left`: it stays with the owner
   * - `unasked`: it is for a model, and none has been asked
   * - `thinking`: ask again when `run` has ended
   * - `decided`: an earlier decision is waiting for its effect
   * - `ineffective`: an earlier decision has had no effect, and Skep has no other
   */
  state: 'proposed' | 'left' | 'unasked' | 'thinking' | 'decided' | 'ineffective';
  title: string;
  /** That an earlier decision had no effect, or that a model's answer was dropped. */
  note: string | null;
  would: string;
  why: string;
  next: string;
  move: Move | null;
  /** The rule or the rail that settled it, or `model`. */
  rule: string;
  /** All of what would be sent in the owner's name. */
  message: string | null;
  token: string | null;
  /** The model's run. */
  run: string | null;
  /** Of an earlier decision. */
  deadline: number | null;
}

export interface AppliedDecision {
  /** Ends the sentence "Skep decided to". */
  did: string;
  /** What should have happened by `deadline`. */
  expects: string;
  deadline: number;
}

const item = z.string().describe('Such as acme/api#12');

export const decideCalls = {
  'decide.preview': call<DecisionPreview>()('What Skep would decide about an item that needs you, and why', {
    item,
    ask: z.boolean().default(true).describe('Start the run of a model, if that is on and no rule fits'),
  }),
  'decide.apply': call<AppliedDecision>()('Carry out a previewed decision, unless the item has changed', {
    item,
    token: z.string().min(1).max(100).describe('From `decide.preview`'),
  }),
};
