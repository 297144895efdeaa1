import { z } from 'zod';
import { SkepError } from './errors.ts';

export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  summary: string;
  input: Input;
  /** Carries the type only. Replies come from our own engine, so they are not checked again. */
  output: Output;
}

export interface View<Params extends z.ZodType = z.ZodType, Row = unknown, Meta = unknown> {
  params: Params;
  row: Row;
  meta: Meta;
}

export function call<Output = void>(): <Shape extends z.ZodRawShape>(
  summary: string,
  shape: Shape,
) => Call<z.ZodObject<Shape, z.core.$strict>, Output> {
  return (summary, shape) => ({ summary, input: z.strictObject(shape), output: undefined as Output });
}

export function view<Row, Meta>(): <Shape extends z.ZodRawShape>(
  shape: Shape,
) => View<z.ZodObject<Shape, z.core.$strict>, Row, Meta> {
  return (shape) => ({ params: z.strictObject(shape), row: undefined as Row, meta: undefined as Meta });
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) =>
    [path.join('.'), message].filter(Boolean).join(': '),
  );
  throw new SkepError('invalid', causes.join('; '));
}

/** Forges refuse longer text. */
export const MAX_BODY_LENGTH = 60_000;

export const title = z
  .string()
  .trim()
  .min(1, 'A title is needed')
  .max(250, 'A title holds at most 250 characters');
export const body = z.string().max(MAX_BODY_LENGTH, 'The text holds at most 60,000 characters');
export const commitSha = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, 'Expected a full commit id');
export const page = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(500).default(100),
};
