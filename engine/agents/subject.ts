import type { Services } from '../services/services.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { agentViews, type Governing } from './agent-rows.ts';
import { backendCalls } from './backend-calls.ts';
import { BackendWatch } from './backend-watch.ts';
import { gatewayCalls, gatewayView } from './gateway-calls.ts';
import { releaseHoldsOnChange } from './hold-release.ts';
import { roleCalls } from './role-calls.ts';

interface Agents {
  calls: HandlersOf<'agents' | 'backends' | 'gateways'>;
  views: Pick<ViewSources, 'agents' | 'backends' | 'gateways'>;
  close: () => void;
}

/** Roles, the backends that they run on, and the gateways through which those pay. */
export function startAgents(services: Services, governing: Governing): Agents {
  const watch = new BackendWatch(services);
  const stopReleasing = releaseHoldsOnChange(services);
  return {
    calls: {
      ...roleCalls(services, watch, governing),
      ...backendCalls(services, watch),
      ...gatewayCalls(services),
    },
    views: { ...agentViews(services, watch, governing), ...gatewayView(services) },
    close() {
      watch.close();
      stopReleasing();
    },
  };
}
