import type { WorkServices } from '../services/work-services.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { adopt } from './adopt.ts';
import { answerCalls } from './answers.ts';
import { deliveriesView } from './delivery-rows.ts';
import { startEndToEnd } from './end-to-end.ts';
import { revert } from './revert.ts';
import type { DeliveryServices } from './services.ts';

export interface Deliveries {
  calls: HandlersOf<'deliveries'>;
  views: Pick<ViewSources, 'deliveries'>;
  close: () => void;
}

/** What follows a merge, and the runs that start from commits which exist already. */
export function startDeliveries(
  work: WorkServices,
  requireReady: DeliveryServices['requireReady'],
): Deliveries {
  const services = { ...work, requireReady };
  const views = deliveriesView(services.ledger);
  return {
    calls: {
      ...answerCalls(services),
      'deliveries.list': (page) => views.deliveries.read(page).rows,
      'deliveries.adopt': (asked) => adopt(services, asked),
      'deliveries.revert': (asked) => revert(services, asked),
    },
    views,
    close: startEndToEnd(services),
  };
}
