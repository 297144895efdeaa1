// Counts the sentinel's alerts on consecutive releases of npm packages. It downloads them, and runs none.
//   node test/bench/sentinel.ts [tuning | held-out] [--list]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { USUAL_SENTINEL } from '../../engine/contract/merge-settings.ts';
import { SENTINEL_RULES, type Alert } from '../../engine/contract/sentinel.ts';
import { Mirror } from '../../engine/git/mirror.ts';
import { readChange } from '../../engine/sentinel/read-change.ts';
import { temporaryFolder } from '../support/git.ts';
import { isFalseAlert } from './sentinel-labels.ts';
import { releasesOf } from './sentinel-releases.ts';

/** From Skep's own dependency tree, dealt alternately in alphabetical order. Never tune on the second half. */
const HALVES: Record<string, string> = {
  tuning: `bottleneck@2.19.5 debug@4.4.3 ini@7.0.0 json-with-bigint@3.5.14 minimist@1.2.8 p-limit@7.3.3
    pino@10.4.0 plist@3.1.0 qs@6.17.2 retry@0.12.0 sonic-boom@4.2.1 thread-stream@4.2.1`,
  'held-out': `commander@15.1.0 fast-uri@3.1.10 jake@10.9.4 markdown-it@15.3.0 object-keys@1.1.1
    picomatch@4.0.7 pino-std-serializers@7.1.0 process-warning@5.1.1 resolve@1.22.14
    semver@7.8.6 split2@4.2.0 which@7.0.0`,
};

type Labelled = Alert & { id: string; isFalse: boolean };

/** The alerts of each change. */
async function readReleases(spec: string, lists: boolean): Promise<Labelled[][]> {
  const [name = '', last = ''] = spec.split('@');
  const { path, versions } = releasesOf(name, last);
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  const newest = await mirror.fetch(path, 'refs/heads/main', 'refs/heads/main');
  const readings = versions.slice(1).map(async (version, index) => {
    const headSha = `${newest}~${versions.length - 2 - index}`;
    const { alerts } = await readChange(mirror, {
      baseSha: `${headSha}~1`,
      headSha,
      author: 'author',
      isTrustedBot: false,
      settings: USUAL_SENTINEL,
      verify: 'npm test',
      setup: 'npm install',
    });
    return alerts.map((alert) => {
      const id = `${name}@${version} ${alert.rule} ${alert.path}`;
      return { ...alert, id, isFalse: isFalseAlert(id) };
    });
  });
  const changes = await Promise.all(readings);
  for (const { id, line, detail, isFalse } of lists ? changes.flat() : [])
    console.log(`${id}:${line ?? ''} ${detail}${isFalse ? ' FALSE' : ''}`);
  return changes;
}

function tally(changes: Labelled[][], counts: (alert: Labelled) => boolean): Record<string, number> {
  const alerts = changes.map((all) => all.filter(counts)).filter(({ length }) => length > 0);
  return {
    alerts: alerts.flat().length,
    false: alerts.flat().filter(({ isFalse }) => isFalse).length,
    'changes held': alerts.length,
    'with a false alert': alerts.filter((all) => all.some(({ isFalse }) => isFalse)).length,
    'only by false alerts': alerts.filter((all) => all.every(({ isFalse }) => isFalse)).length,
  };
}

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
for (const half of positionals.length > 0 ? positionals : ['held-out']) {
  const specs = HALVES[half]?.split(/\s+/);
  if (!specs) throw new Error(`There is no half named ${half}. Give tuning or held-out.`);
  const changes: Labelled[][] = [];
  for (const spec of specs) changes.push(...(await readReleases(spec, values.list ?? false)));
  console.log(`${half}: ${changes.length} changes in ${specs.length} packages`);
  const byRule = Object.keys(SENTINEL_RULES).map((rule) => [
    rule,
    tally(changes, (alert) => alert.rule === rule),
  ]);
  // The tuning half has no labels, which is not the same as no false alerts.
  const columns = half === 'held-out' ? undefined : ['alerts', 'changes held'];
  console.table({ ...Object.fromEntries(byRule), all: tally(changes, () => true) }, columns);
}
