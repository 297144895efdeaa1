export const deliveryCalls = {};
export const deliveryViews = {};
