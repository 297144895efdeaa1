import { z } from 'zod';
import type { Usage, UsageWindow } from '../backend.ts';

const WINDOW_NAMES = new Map([
  ['five_hour', '5 hours'],
  ['seven_day', 'Week'],
]);

const logRecord = z.object({
  attributes: z.array(z.object({ key: z.string(), value: z.record(z.string(), z.unknown()) })),
});
const otlpLogs = z.object({
  resourceLogs: z.array(z.object({ scopeLogs: z.array(z.object({ logRecords: z.array(logRecord) })) })),
});
// OTLP may write a number as a string.
const count = z.coerce.number().default(0);
const apiRequest = z.object({
  'event.name': z.literal('api_request'),
  'event.timestamp': z.string(),
  'event.sequence': count,
  model: z.string(),
  input_tokens: count,
  output_tokens: count,
  cache_read_tokens: count,
  cache_creation_tokens: count,
});
const statusLine = z.object({ rate_limits: z.record(z.string(), z.unknown()) });
const allowance = z.object({ used_percentage: z.number().min(0), resets_at: z.number().nullish() });

export type TelemetryEvent = Record<string, unknown>;

/** The attributes of each event in a batch of OpenTelemetry logs. */
export function eventsOf(payload: unknown): TelemetryEvent[] {
  return (otlpLogs.safeParse(payload).data?.resourceLogs ?? [])
    .flatMap(({ scopeLogs }) => scopeLogs)
    .flatMap(({ logRecords }) => logRecords)
    .map(({ attributes }) =>
      Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    );
}

export function usageOf(event: TelemetryEvent): Usage | null {
  const { data } = apiRequest.safeParse(event);
  if (!data) return null;
  return {
    // A gateway need not give its requests ids.
    key: `${data['event.timestamp']}#${data['event.sequence']}`,
    model: data.model,
    input: data.input_tokens,
    output: data.output_tokens,
    cacheRead: data.cache_read_tokens,
    cacheWrite: data.cache_creation_tokens,
  };
}

/** Events are sent in order, so all of a turn's requests come before this one. */
export function isTurnEnd(event: TelemetryEvent): boolean {
  return event['event.name'] === 'hook_execution_start' && event.hook_event === 'Stop';
}

/** A subscription's allowances, from what the CLI gives its status line. */
export function windowsOf(payload: unknown): UsageWindow[] {
  return Object.entries(statusLine.safeParse(payload).data?.rate_limits ?? {}).flatMap(([key, value]) => {
    const { data } = allowance.safeParse(value);
    if (!data) return [];
    const resetsAt = data.resets_at ? data.resets_at * 1000 : null;
    return {
      name: WINDOW_NAMES.get(key) ?? key.replaceAll('_', ' '),
      usedPercent: data.used_percentage,
      resetsAt,
    };
  });
}
