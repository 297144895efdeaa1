import type { z } from 'zod';
import { accountCalls, accountViews } from './accounts.ts';
import { activityViews } from './activity.ts';
import { agentCalls, agentViews } from './agents.ts';
import { appCalls, appViews } from './app.ts';
import { approvalCalls, approvalViews } from './approvals.ts';
import { auditCalls, auditViews } from './audit.ts';
import { decideCalls } from './decide.ts';
import { deliveryCalls, deliveryViews } from './deliveries.ts';
import { conversationCalls, conversationViews } from './conversation.ts';
import { costCalls, costViews } from './cost.ts';
import { recipeCalls, recipeViews } from './recipes.ts';
import { gatewayCalls, gatewayViews } from './gateways.ts';
import { governorCalls, governorViews } from './governor.ts';
import { inboxCalls, inboxViews } from './inbox.ts';
import { itemCalls, itemViews } from './items.ts';
import { logCalls } from './logs.ts';
import { noticeCalls, noticeViews } from './notices.ts';
import { outboxCalls, outboxViews } from './outbox.ts';
import { overviewViews } from './overview.ts';
import { projectCalls, projectViews } from './projects.ts';
import { repoCalls, repoViews } from './repos.ts';
import { reviewCalls, reviewViews } from './review.ts';
import { runCalls, runViews } from './runs.ts';
import { searchCalls, searchViews } from './search.ts';

export const calls = {
  ...appCalls,
  ...accountCalls,
  ...agentCalls,
  ...gatewayCalls,
  ...repoCalls,
  ...inboxCalls,
  ...itemCalls,
  ...outboxCalls,
  ...runCalls,
  ...reviewCalls,
  ...approvalCalls,
  ...decideCalls,
  ...deliveryCalls,
  ...governorCalls,
  ...conversationCalls,
  ...recipeCalls,
  ...projectCalls,
  ...searchCalls,
  ...logCalls,
  ...noticeCalls,
  ...costCalls,
  ...auditCalls,
};
export const views = {
  ...appViews,
  ...accountViews,
  ...agentViews,
  ...gatewayViews,
  ...repoViews,
  ...inboxViews,
  ...itemViews,
  ...activityViews,
  ...outboxViews,
  ...runViews,
  ...reviewViews,
  ...approvalViews,
  ...deliveryViews,
  ...governorViews,
  ...searchViews,
  ...conversationViews,
  ...recipeViews,
  ...overviewViews,
  ...noticeViews,
  ...projectViews,
  ...costViews,
  ...auditViews,
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
export type CheckedInput<Name extends CallName> = z.output<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = (typeof calls)[Name]['output'];

export type ViewName = keyof typeof views;
export type ViewParams<Name extends ViewName> = z.input<(typeof views)[Name]['params']>;
export type CheckedParams<Name extends ViewName> = z.output<(typeof views)[Name]['params']>;
export type ViewRow<Name extends ViewName> = (typeof views)[Name]['row'];
export type ViewMeta<Name extends ViewName> = (typeof views)[Name]['meta'];
