/** Model-labelled: the alerts that are false, as `package@version rule path`, each with the reason. */
export const FALSE_ALERTS: Record<string, string> = {};
