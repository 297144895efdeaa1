import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import Database from 'better-sqlite3';
import { afterAll, afterEach, onTestFinished } from 'vitest';
import type { Message, Tokens } from '../../../engine/contract/conversation.ts';
import { cliBinFolder, type CliKind } from '../../support/agent-clis.ts';
import { createRepository, removeTemporaryFolders, repositoryAt, type Files } from '../../support/git.ts';
import {
  startModelServer,
  type Dialect,
  type ModelReply,
  type ModelServer,
  type ModelStep,
} from '../../support/model-server/index.ts';
import { Skep, stopEverySkep, until } from '../../support/skep.ts';

export const GATEWAY_KEY = 'dummy-gateway-key-of-some-length';

/** What the shared tests need to know about one CLI. */
export interface CliUnderTest {
  kind: CliKind;
  dialect: Dialect;
  /** The backend's `model`. */
  model: string;
  /** The owner's own settings for this CLI, by their paths in the home folder. */
  ownerFiles: Record<string, string>;
  /** Picks out the answers whose tokens the CLI never reports. Its section of docs/agent-clis.md names them. */
  neverReports?: (served: ModelServer['served'][number]) => boolean;
  /** ccusage finds no use in what this CLI leaves behind. docs/sections/cost.md says why. */
  isUnreadByCcusage?: boolean;
  /** False if the CLI does not pass on when a 429 ends, so that Skep holds the backend for its default time. */
  tellsReset?: boolean;
  /** The most requests that it makes of a model that refuses, before Skep has closed it. By default, 3. */
  mostRefusals?: number;
  /** More of the backend's settings. */
  backend?: object;
}

afterEach(stopEverySkep);
afterAll(removeTemporaryFolders);

/** False means that its tests must skip, which has then been said. */
export const canRun = (kind: CliKind) => process.platform !== 'win32' && cliBinFolder(kind) !== null;

/** A running Skep with one local repository, and a real CLI whose gateway is a scripted model. */
export async function cliProject<Host extends Skep = Skep>(
  cli: CliUnderTest,
  script: ModelStep[],
  options: {
    files?: Files;
    settings?: object;
    backend?: object;
    env?: Record<string, string>;
    /** More settings, for those that need the model's address or Skep's folders. */
    configure?: (made: {
      model: ModelServer;
      skep: Skep;
      repo: object;
      settings: { backends: object };
    }) => object;
    host?: new (settings: object, env: Record<string, string>) => Host;
  } = {},
) {
  const model = await startModelServer(cli.dialect, script);
  const repository = createRepository({ 'answer.txt': '41\n', ...options.files });
  const backend = {
    kind: cli.kind,
    gateway: 'scripted',
    model: cli.model,
    ...cli.backend,
    ...options.backend,
  };
  const settings = {
    repos: [{ name: 'me/app', path: repository.path, verify: 'test -s answer.txt', registries: false }],
    gateways: { scripted: { url: model.url, key_env: 'GATEWAY_KEY' } },
    backends: { [cli.kind]: backend },
    agents: { defaults: { backend: cli.kind } },
    ...options.settings,
  };
  const PATH = [cliBinFolder(cli.kind), process.env.PATH].join(delimiter);
  const skep = new (options.host ?? Skep)(settings, { PATH, GATEWAY_KEY, ...options.env }) as Host;
  skep.configure({
    ...settings,
    ...options.configure?.({ model, skep, settings, repo: settings.repos[0]! }),
  });
  repositoryAt(skep.ownerHome).write(cli.ownerFiles);

  function filesIn(folder: string) {
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  }

  function withDatabase<Result>(readonly: boolean, use: (database: Database.Database) => Result) {
    const database = new Database(join(skep.home, 'skep.db'), { readonly });
    try {
      return use(database);
    } finally {
      database.close();
    }
  }
  const rows = <Row>(sql: string, ...values: unknown[]) =>
    withDatabase(true, (database) => database.prepare(sql).all(...values) as Row[]);

  onTestFinished(async ({ task }) => {
    await model.close();
    if (task.result?.state !== 'fail') return;
    const logs = filesIn(join(skep.home, 'logs')).map((file) =>
      stripVTControlCharacters(readFileSync(file, 'utf8')).replace(/\s+/g, ' ').slice(-2000),
    );
    const heard = `The model last heard: ${model.requests.at(-1)?.heard.slice(-1000)}`;
    console.error([skep.output, ...logs, heard, `Steps left: ${model.steps.length}`].join('\n\n'));
  });
  await skep.start();

  const messages = (run: string) =>
    rows<Omit<Message, 'ask'> & { ask: string | null }>(
      'select * from messages where run_id = ? order by place',
      run,
    );

  return {
    skep,
    model,
    repository,
    settings,
    rows,
    /** Only while Skep is closed. */
    write: (sql: string, ...values: unknown[]) =>
      withDatabase(false, (database) => database.prepare(sql).run(...values)),
    messages,
    start: async (task: string) => (await skep.call('runs.start', { repo: 'me/app', task })).run,
    /** Runs git in Skep's mirror, where `PUSHED` names the branch that the only run has pushed. */
    pushed(...args: string[]) {
      const { mirror, branch } = rows<{ mirror: string; branch: string }>(
        'select mirror, branch from repos, runs',
      )[0]!;
      const named = args.map((word) => word.replace('PUSHED', `refs/pushed/${branch}`));
      return repositoryAt(skep.home).git('--git-dir', join(skep.home, 'mirrors', mirror), ...named);
    },
    heard: () => model.requests.at(-1)?.heard ?? '',
    openAsk: (run: string) =>
      until('a question', () =>
        messages(run).find(({ kind, state }) => kind === 'ask' && state === 'open'),
      ).then((ask) => ask!),
    hold: () => rows<{ cause: string; until: number | null }>('select * from backend_holds')[0],
    /** What Skep has printed that is not its greeting. */
    notifications: () =>
      skep.output.split('\n').filter((line) => line && !line.startsWith('Skep is running')),
    recordedTokens: () =>
      rows<Tokens>(
        `select total(input) input, total(output) output, total(cache_read) cacheRead, total(cache_write) cacheWrite
         from usage`,
      )[0]!,
    /** Every file in the owner's home folder, outside SKEP_HOME. */
    ownerFiles: () =>
      Object.fromEntries(
        readdirSync(skep.ownerHome, { withFileTypes: true })
          .map((entry) => ({ entry, path: join(skep.ownerHome, entry.name) }))
          .filter(({ path }) => path !== skep.home)
          .flatMap(({ entry, path }) => (entry.isDirectory() ? filesIn(path) : [path]))
          .map((file) => [relative(skep.ownerHome, file), readFileSync(file, 'utf8')]),
      ),
  };
}

/** A step that keeps the model's answer back until the test gives it. */
export function heldStep() {
  const answer = Promise.withResolvers<ModelReply>();
  let isAsked = false;
  return {
    step: () => ((isAsked = true), answer.promise),
    reached: () => until('the model to be asked', () => isAsked, 180_000),
    answer: answer.resolve,
  };
}
