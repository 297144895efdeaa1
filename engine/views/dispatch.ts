import type { z } from 'zod';
import { parseInput } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import { calls, views, type CallName, type ViewName } from '../contract/index.ts';
import type { ViewData, ViewMessage } from '../contract/live.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Handlers, ViewSources } from './subject.ts';
import { withinShare } from './time-share.ts';
import { createViewDiffer } from './view-differ.ts';

export async function dispatchCall(handlers: Handlers, name: string, input: unknown): Promise<unknown> {
  if (!Object.hasOwn(calls, name)) {
    throw new SkepError(
      'not-found',
      `There is no call "${name}". There are: ${Object.keys(calls).join(', ')}.`,
    );
  }
  const schema: z.ZodType = calls[name as CallName].input;
  const handle = handlers[name as CallName] as (checked: unknown) => unknown;
  return await handle(parseInput(schema, input));
}

export function subscribeToView(
  { store, settings, log }: Ledger,
  sources: ViewSources,
  { name, params }: { name: string; params: unknown },
  listener: (message: ViewMessage) => void,
): () => void {
  if (!Object.hasOwn(views, name)) throw new SkepError('not-found', `There is no view "${name}".`);
  const schema: z.ZodType = views[name as ViewName].params;
  const checked = parseInput(schema, params);
  const source: Pick<ViewSources[ViewName], 'tables'> & {
    onChange?(listener: () => void, params: unknown): () => void;
    read(params: unknown): ViewData;
  } = sources[name as ViewName];
  const diff = createViewDiffer();
  const send = (): void => {
    const message = diff(source.read(checked));
    if (message) listener(message);
  };
  const update = (): void => {
    try {
      send();
    } catch (error) {
      log.error({ err: error, view: name }, 'A view could not be updated');
    }
  };
  send();
  const { run, cancel } = withinShare(update);
  const endings = [
    cancel,
    store.watch(source.tables, run),
    settings.onChange(update),
    source.onChange?.(update, checked),
  ];
  return () => endings.forEach((end) => end?.());
}
