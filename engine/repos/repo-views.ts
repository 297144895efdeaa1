import type { RepoRow } from '../contract/repos.ts';
import { LOCAL_FORGE, type RepoSettings } from '../contract/settings.ts';
import { countByBand, PLACES } from '../ledger/counts.ts';
import { isRepoPaused } from '../ledger/flags.ts';
import { repoNamed } from '../ledger/lookup.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { repos } from '../store/tables/repos.ts';
import type { ViewSources } from '../views/subject.ts';
import type { Services } from '../services/services.ts';
import type { RepoJobs } from './jobs.ts';

export function repoViews(
  { ledger, home, backends }: Services,
  jobs: RepoJobs,
): Pick<ViewSources, 'repos' | 'repoJob'> {
  function rowOf(settings: RepoSettings): RepoRow {
    const { id, name, location, defaultBranch, syncedAt, problem, failure } = repoNamed(
      ledger,
      settings.name,
    );
    return {
      id,
      name,
      location,
      defaultBranch,
      syncedAt,
      problem,
      limited: failure === 'limited',
      forge: ledger.settings.current.forges[settings.forge]?.kind ?? LOCAL_FORGE,
      sample: location === home.sample,
      setup: settings.setup ?? null,
      verify: settings.verify ?? null,
      backend: backends.labelOf(backends.assign('scanner', settings).id),
      level: settings.level ?? null,
      paused: isRepoPaused(ledger.store, id),
      surveys: settings.surveys,
      counts: countByBand(ledger, id),
    };
  }
  return {
    repoJob: {
      tables: [],
      onChange: (listener) => jobs.onChange(listener),
      read: ({ job }) => ({ rows: [], meta: jobs.progressOf(job) }),
    },
    repos: {
      tables: [repos, PLACES, pausedRepos],
      read: () => ({ rows: ledger.settings.current.repos.map(rowOf), meta: null }),
    },
  };
}
