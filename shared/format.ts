// How a stored file is versioned. Each kind of file has its own format, and moves on at its own pace.
import * as z from 'zod/mini';
import { isObject, parseOrThrow } from './validation';

type Stored = Record<string, unknown>;

export interface Format<T> {
  version: number;
  schema: z.ZodMiniType<T>;
  /** The first turns version 1 into version 2, and so on. */
  migrations: ((stored: Stored) => Stored)[];
}

/** Any change to a schema needs a new migration, even an added field: an older program would strip it. */
export const format = <T>(schema: z.ZodMiniType<T>, ...migrations: Format<T>['migrations']): Format<T> => ({
  version: migrations.length + 1,
  schema,
  migrations,
});

/** The file is sound, but not ours to read or replace. */
export class NewerFormat extends Error {
  constructor() {
    super('a newer AgenticOS wrote it, so it is left as it is. Update AgenticOS, and restart it and your agents');
  }
}

export const isNewerFormat = (error: unknown): boolean =>
  error instanceof NewerFormat || (error instanceof Error && isNewerFormat(error.cause));

export function decode<T>({ version, schema, migrations }: Format<T>, stored: unknown): T {
  if (!isObject(stored) || !Number.isInteger(stored.version) || Number(stored.version) < 1)
    throw new Error('it is damaged: it has no version');
  const found = Number(stored.version);
  if (found > version) throw new NewerFormat();
  const current = migrations.slice(found - 1).reduce((value, migrate) => migrate(value), stored);
  return parseOrThrow(schema, current, 'it is damaged');
}

/** The version comes first, so that a writer can check a file's without reading all of it. */
export const encode = <T extends object>({ version }: Format<T>, value: NoInfer<T>): string =>
  JSON.stringify({ version, ...value });

/** For migrations: the objects of a stored list. What is no object is left for the schema to refuse. */
export const eachStored = (list: unknown, change: (item: Stored) => Stored): unknown =>
  Array.isArray(list) ? list.map((item: unknown) => (isObject(item) ? change(item) : item)) : list;
