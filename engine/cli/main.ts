import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, SkepError } from '../contract/errors.ts';
import type { CallName } from '../contract/index.ts';
import { addAuditCommand } from './audit.ts';
import { callEngine, NoEngineError, useTool } from './client.ts';
import { printJson, printLine, printTable } from './output.ts';

// Whatever needs the engine or the schemas is imported by the command that uses it, so the rest start quickly.

interface Format {
  json?: boolean;
}

function parseJson(text = '{}'): never {
  try {
    return JSON.parse(text) as never;
  } catch (error) {
    throw new SkepError('invalid', `The argument is not JSON: ${messageOf(error)}`);
  }
}

async function status({ json }: Format): Promise<void> {
  const answer = await callEngine('app.status', {});
  if (json) return printJson(answer);
  const { level, paused, repos, items, inbox, runs, settingsProblem, reposWithProblems } = answer.summary;
  const open = Object.values(items).reduce((sum, count) => sum + count, 0);
  printLine(
    `Skep ${answer.version} is ${paused ? 'paused' : 'running'} at level ${level} for ${answer.home}.`,
  );
  printLine(
    `Repositories: ${repos}. Open: ${open}. Need you: ${inbox.waiting}. Working: ${runs.working}. Queued: ${runs.queued}.`,
  );
  if (settingsProblem) printLine(settingsProblem);
  if (reposWithProblems > 0)
    printLine(`Repositories that cannot be read: ${reposWithProblems}. \`skep doctor\` says why.`);
}

async function listItems({ json }: Format): Promise<void> {
  const items = await callEngine('items.list', {});
  if (json) return printJson(items);
  printTable(
    items.map(({ ref, kind, stage, title }) => [ref, kind, stage, title]),
    'No open items.',
  );
}

async function listInbox({ json }: Format): Promise<void> {
  const entries = await callEngine('inbox.list', {});
  if (json) return printJson(entries);
  printTable(
    entries.map(({ id, kind, title, why }) => [id, kind, title, why]),
    'Nothing needs you.',
  );
}

async function listRuns({ json }: Format): Promise<void> {
  const runs = await callEngine('runs.list', {});
  if (json) return printJson(runs);
  printTable(
    runs.map(({ id, item, repo, role, state, why }) => [id, item ?? repo, role, state, why]),
    'No runs yet.',
  );
}

async function doctor({ json }: Format): Promise<void> {
  const checks = await callEngine('app.doctor', {}).catch(async (error: unknown) => {
    if (!(error instanceof NoEngineError)) throw error;
    return (await import('./doctor-alone.ts')).checkWithoutEngine();
  });
  if (checks.some(({ state }) => state === 'failed')) process.exitCode = 1;
  if (json) return printJson(checks);
  const rows = checks.flatMap(({ state, label, detail, remedy, command }) => [
    [state, label, detail],
    ...[remedy, command].flatMap((line) => (line ? [['', '', line]] : [])),
  ]);
  printTable(rows, '');
}

const program = new Command('skep').version(manifest.version).description('With no command, opens the app.');
const reports = [
  ['status', 'Exit 0 if an engine answers', status],
  ['inbox', 'List what waits for you, most unblocking first', listInbox],
  ['items', 'List open issues and pull requests', listItems],
  ['runs', 'List runs, newest first', listRuns],
  ['doctor', 'Run the health checks and give their remedies', doctor],
] as const;

program
  .command('serve')
  .description('Run the engine with no window, until SIGTERM')
  .action(async () => (await import('./serve.ts')).serve());
for (const [name, description, action] of reports) {
  program.command(name).description(description).option('--json', 'print JSON').action(action);
}
program
  .command('fix <item>')
  .description("Have an agent fix an issue, such as acme/api#12, and print the run's id")
  .action(async (item: string) => printLine((await callEngine('items.fix', { item })).run));
program
  .command('stop <run>')
  .description('Stop a run and keep its work')
  .action((run: string) => callEngine('runs.stop', { run }));
addAuditCommand(program);
program
  .command('call [method] [json]')
  .description('Make any call of the contract; with no method, list them')
  .action(async (method?: CallName, json?: string) =>
    method
      ? printJson(await callEngine(method, parseJson(json)))
      : (await import('./describe.ts')).printCatalogue('calls'),
  );
program
  .command('tool [name] [json]')
  .description("Inside a run: use one of an agent's tools; with no name, list them")
  .action(async (name?: string, json?: string) =>
    name
      ? printJson(await useTool(name, parseJson(json)))
      : (await import('./describe.ts')).printCatalogue('tools'),
  );

// A reader such as `head` may leave early, and an engine must outlive its terminal's pipe.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
  printLine(`skep: ${messageOf(error)}`, process.stderr);
  // A `serve` that failed half-way has watchers open, which would keep it alive.
  process.stderr.write('', () => process.exit(1));
});
