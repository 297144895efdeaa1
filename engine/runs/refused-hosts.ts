import { asc, eq } from 'drizzle-orm';
import { isSeq } from 'yaml';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepoSettings, repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { recordRunEvent } from '../ledger/run-records.ts';
import { isOrdinaryName, listAllows } from '../sandbox/host-names.ts';
import { PACKAGE_HOSTS } from '../sandbox/hosts.ts';
import type { Services } from '../services/services.ts';
import { refusedHosts } from '../store/tables/conversation.ts';
import type { Run } from '../store/tables/runs.ts';
import type { Handlers } from '../views/subject.ts';

/** Confined code chooses the names, and could go on for ever. */
const MOST_PER_RUN = 30;
const NOT_BY_CLICK =
  "Only a full domain name can be allowed from a run. An address or `localhost` must be typed into the repository's hosts.";

function storedHosts({ db }: Ledger, runId: string): string[] {
  return db
    .select({ host: refusedHosts.host })
    .from(refusedHosts)
    .where(eq(refusedHosts.runId, runId))
    .orderBy(asc(refusedHosts.at), asc(refusedHosts.host))
    .all()
    .map(({ host }) => host);
}

/** `host` is spelt by `hostEntry`. */
export function recordRefusal(ledger: Ledger, run: Run, host: string): void {
  const stored = storedHosts(ledger, run.id);
  if (stored.includes(host) || stored.length >= MOST_PER_RUN) return;
  const text = `The sandbox refused ${host}.${isOrdinaryName(host) ? '' : ` ${NOT_BY_CLICK}`}`;
  ledger.store.write(() => {
    ledger.db.insert(refusedHosts).values({ runId: run.id, host, at: ledger.now() }).run();
    recordRunEvent(ledger, run, { action: 'host-refused', text });
  });
}

/** The hosts that the run was refused, and that one click can still allow. The others are in its history. */
export function refusedHostsOf(
  { ledger }: Pick<Services, 'ledger'>,
  run: Pick<Run, 'id' | 'repoId'>,
): string[] {
  const refused = storedHosts(ledger, run.id).filter(isOrdinaryName);
  const repo = refused.length > 0 && findRepoSettings(ledger, repoById(ledger, run.repoId));
  if (!repo) return [];
  const allowed = [...repo.hosts, ...(repo.registries ? PACKAGE_HOSTS : [])];
  return refused.filter((host) => !listAllows(allowed, host));
}

export function hostCalls({ ledger }: Pick<Services, 'ledger'>): Pick<Handlers, 'runs.allowHost'> {
  return {
    'runs.allowHost'({ run: id, host }) {
      const run = runById(ledger, id);
      if (!storedHosts(ledger, id).includes(host)) {
        throw new SkepError(
          'not-found',
          `Run ${id} was not refused ${JSON.stringify(host)}. Add other hosts in the repository's settings.`,
        );
      }
      if (!isOrdinaryName(host)) throw new SkepError('refused', NOT_BY_CLICK);
      const repo = repoById(ledger, run.repoId);
      if (listAllows(settingsOfRepo(ledger, repo).hosts, host)) return;
      // Processes that are running follow the settings.
      ledger.settings.edit((document, { repos }) => {
        const settings = settingsOfRepo(ledger, repo);
        const path = ['repos', repos.indexOf(settings), 'hosts'];
        if (isSeq(document.getIn(path))) document.addIn(path, host);
        else setSetting(document, path, [...settings.hosts, host]);
      }, 'recorded-call');
      const text = `Allowed ${repo.name} to reach ${host}.`;
      recordRunEvent(ledger, run, { action: 'host-allowed', actor: 'owner', text });
    },
  };
}
