export const approvalCalls = {};
export const approvalViews = {};
