import { once } from 'es-toolkit';
import prettyMs from 'pretty-ms';
import { z } from 'zod';
import type { SettingEditor, SettingHit } from '../contract/search.ts';
import { settingsSchema, type Settings } from '../contract/settings.ts';

type Schema = z.core.JSONSchema.JSONSchema;
type Place = Pick<SettingHit, 'path' | 'key'>;

/** Other free text stays unseen: a command, a variable or a badge's address can hold a secret. */
const SHOWN_TEXT =
  /^(url|forge|backend|model|name|email|path|workdir|time_zone|pull_template|hosts|read|trusted_authors|perspectives|off|paths|ignore|bots|\w+_labels)$/;

const writtenSchema = once((): Schema =>
  z.toJSONSchema(settingsSchema, { io: 'input', unrepresentable: 'any' }),
);

function editorOf(schema: Schema, value: unknown): SettingEditor | null {
  if (schema.editor === 'amount' || schema.editor === 'hours' || schema.editor === 'duration')
    return { kind: schema.editor };
  if (schema.enum) return { kind: 'choice', choices: schema.enum.map(String) };
  if (schema.type === 'boolean') return { kind: 'switch' };
  if (schema.type === 'integer' || schema.type === 'number') return { kind: 'number' };
  // Only a duration is written as text and read as a number.
  return schema.type === 'string' && typeof value === 'number' ? { kind: 'duration' } : null;
}

/** Short only where that loses nothing, since the text may be saved again. */
function describeAmount(amount: unknown): string {
  if (typeof amount !== 'number') return 'off';
  return amount % 100_000 === 0 ? `${amount / 1_000_000}M` : String(amount);
}

function describeHours({ from, to }: NonNullable<Settings['laptop']['quiet_hours']>): string {
  return [from, to].map((minute) => new Date(minute * 60_000).toISOString().slice(11, 16)).join('-');
}

function describeValue(name: string, value: unknown, editor: SettingEditor | null): string | null {
  if (editor?.kind === 'amount') return describeAmount(value);
  if (editor?.kind === 'hours' && value) return describeHours(value as Parameters<typeof describeHours>[0]);
  if (value == null || (typeof value === 'object' && Object.keys(value).length === 0)) return null;
  if (editor?.kind === 'duration') return prettyMs(Number(value), { secondsDecimalDigits: 3 });
  return editor || SHOWN_TEXT.test(name) ? [value].flat().map(String).join(', ') : 'Set';
}

/** Of a union, the member whose `kind` the value has. */
function memberFor(schema: Schema, value: Record<string, unknown>): Schema {
  const members = schema.oneOf ?? schema.anyOf;
  return (
    members?.find(({ properties }) => (properties?.kind as Schema | undefined)?.const === value.kind) ??
    schema
  );
}

function holdsSettings(schema: Schema | undefined): schema is Schema {
  return Boolean(schema?.properties ?? schema?.oneOf);
}

function* walk(declared: Schema, value: unknown, { path, key }: Place): Generator<SettingHit> {
  const children = Object(value) as Record<string, unknown>;
  const schema = memberFor(declared, children);
  const below = (step: string | number, name: string = String(step)): Place => ({
    path: [...path, step],
    key: key ? `${key}.${name}` : name,
  });
  if (schema.properties) {
    for (const [name, child] of Object.entries(schema.properties))
      yield* walk(child as Schema, children[name], below(name));
    return;
  }
  // A constant is not a choice.
  if (schema.const !== undefined) return;
  const entry = (schema.items ?? schema.additionalProperties) as Schema | undefined;
  const names = (schema.propertyNames as Schema | undefined)?.enum?.map(String) ?? Object.keys(children);
  if (holdsSettings(entry) && names.length > 0) {
    for (const name of names) {
      const child = children[name] as { name?: string } | undefined;
      yield* walk(entry, child, Array.isArray(value) ? below(Number(name), child?.name) : below(name));
    }
    return;
  }
  const editor = editorOf(schema, value);
  const shown = describeValue(String(path.at(-1)), value, editor);
  yield { path, key, description: schema.description ?? '', value: shown, editor };
}

/** Every setting that the schema allows for the present forges, repositories and backends, general ones first. */
export function listSettings(settings: Settings): SettingHit[] {
  const depth = ({ path }: SettingHit): number => path.length;
  return [...walk(writtenSchema(), settings, { path: [], key: '' })].sort((a, b) => depth(a) - depth(b));
}
