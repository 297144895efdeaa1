import parseDuration from 'parse-duration';
import { z } from 'zod';

/** Milliseconds, from text such as `2s` or `15m`. A bare number is refused because its unit would be a guess. */
export function duration(
  least: string,
  most: string = '7d',
): z.ZodPipe<z.ZodString, z.ZodTransform<number, string>> {
  const expected = `Expected a duration with its unit, such as 30s or 5m, from ${least} to ${most}`;
  return z.string(expected).transform((text, context) => {
    const ms = /^(\s*\d+(\.\d+)?\s*[a-z]+)+\s*$/i.test(text) ? parseDuration(text) : null;
    if (ms !== null && ms >= parseDuration(least)! && ms <= parseDuration(most)!) return ms;
    context.addIssue(expected);
    return z.NEVER;
  });
}

/** YAML reads a key with nothing after it as null, which people mean as "none". */
export function section<Schema extends z.ZodType>(
  schema: Schema,
  empty: unknown,
): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? empty, schema);
}

// It becomes a folder name.
export const key = z.string().regex(/^\w[\w.-]*$/, 'A name holds only letters, digits, dots and dashes');
export const envName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'Expected the name of an environment variable, not its value');
// YAML reads `verify: true` as a boolean, but `true` is a real command.
export const word = z.preprocess(
  (value) => (typeof value === 'boolean' || typeof value === 'number' ? String(value) : value),
  z.string().min(1),
);
export const names = z.array(word);

export const webAddress = z
  .url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Keep credentials out of the address');

export const timeRange = z
  .string()
  .regex(
    /^([01]?\d|2[0-3]):[0-5]\d ?[-–] ?([01]?\d|2[0-3]):[0-5]\d$/,
    'Expected two times, such as 22:00-07:00',
  )
  .transform((text) => {
    const [fromHour, fromMinute, toHour, toMinute] = text.match(/\d+/g)!.map(Number);
    return { from: fromHour! * 60 + fromMinute!, to: toHour! * 60 + toMinute! };
  })
  .meta({ editor: 'hours' });
