import { existsSync } from 'node:fs';
import { createRepository } from '../../support/git.ts';
import { shellAgent, until, type Skep } from '../../support/skep.ts';
// For its hooks, which stop every Skep and remove its folders.
import '../pipeline/local-project.ts';

/** A Skep of this kind with repositories on the local forge, on a computer that never counts as short of anything. */
export async function governed<Host extends Skep>(
  host: new (settings: object) => Host,
  script: string,
  {
    repos = { 'me/app': {} },
    limits,
    ...more
  }: { repos?: Record<string, object>; limits?: object; [key: string]: unknown },
) {
  const skep = new host({
    repos: Object.entries(repos).map(([name, own]) => ({ name, path: createRepository().path, ...own })),
    ...shellAgent(script),
    limits: { load: 1000, free_memory_mb: 0, free_disk_mb: 0, ...limits },
    review: { auto: 'off' },
    ...more,
  });
  await skep.start();
  const runs = () => skep.call('runs.list', {});
  const runsOn = async (item: string) => (await runs()).filter((run) => run.item === item);
  return {
    skep,
    runs,
    runsOn,
    set: (path: string, value: unknown) => skep.call('settings.set', { path: path.split('.'), value }),
    open: async (title: string, repo = 'me/app') => (await skep.call('items.create', { repo, title })).item!,
    runOn: async (item: string) => (await until(`a run on ${item}`, async () => (await runsOn(item))[0]))!.id,
    has: (run: string, name: string) => existsSync(skep.scratch(run, name)),
    waitsBecause: (why: RegExp) =>
      until(String(why), async () => {
        const { waits } = await skep.call('governor.status', {});
        if (waits.some((wait) => why.test(wait.why))) return true;
        throw new Error(JSON.stringify(waits));
      }),
  };
}
