import {
  Ban,
  BookCheck,
  Check,
  CirclePause,
  CirclePlay,
  CircleStop,
  CircleX,
  CopyX,
  FileDiff,
  GitMerge,
  GitPullRequestArrow,
  Hand,
  HeartHandshake,
  MessageCircle,
  Pin,
  PinOff,
  RefreshCw,
  Replace,
  Reply,
  RotateCcw,
  ScanEye,
  ShieldCheck,
  Signpost,
  SquareTerminal,
  ThumbsUp,
  Trash2,
  Undo2,
  Workflow,
  Wrench,
} from '@lucide/vue';
import type { Component } from 'vue';
import type { ItemActionId } from '#contract/items.ts';
import type { RunActionId } from '#contract/runs.ts';

export type ActionId = ItemActionId | RunActionId;

export const ICONS: Record<ActionId, Component> = {
  fix: Wrench,
  'fix-anyway': Wrench,
  update: GitPullRequestArrow,
  accept: Check,
  pin: Pin,
  unpin: PinOff,
  'let-take': CirclePlay,
  merge: GitMerge,
  approve: ThumbsUp,
  withdraw: Undo2,
  'clear-alerts': ShieldCheck,
  'accept-pull': Check,
  'ask-review': ScanEye,
  repair: Reply,
  adopt: HeartHandshake,
  diff: FileDiff,
  hold: CirclePause,
  release: CirclePlay,
  close: CircleX,
  decline: Ban,
  duplicate: CopyX,
  supersede: Replace,
  'close-read': BookCheck,
  direct: Signpost,
  'needs-human': Hand,
  'clear-human': CirclePlay,
  reevaluate: RefreshCw,
  'approve-workflows': Workflow,
  watch: SquareTerminal,
  answer: MessageCircle,
  review: ScanEye,
  retry: RotateCcw,
  stop: CircleStop,
  discard: Trash2,
};

const CLOSING: ActionId[] = ['close', 'close-read', 'duplicate', 'supersede', 'decline'];
export const DANGEROUS: ActionId[] = [...CLOSING, 'stop', 'discard'];
/** Nearly every item has these, so they get a button only as its lead. */
export const IN_MENU: ActionId[] = [...CLOSING, 'direct', 'needs-human', 'reevaluate'];
