import { once } from 'es-toolkit';
import pLimit from 'p-limit';
import { accountCalls } from './accounts/account-calls.ts';
import { DeviceSignIn } from './accounts/device-sign-in.ts';
import { forgeView } from './accounts/forge-view.ts';
import { activityViews } from './activity/subject.ts';
import { startAgents } from './agents/subject.ts';
import { approvalSubject } from './approvals/subject.ts';
import { auditSubject } from './audit/subject.ts';
import { serveOwner } from './cli/owner-server.ts';
import { createHome } from './config/home.ts';
import { costSubject } from './cost/subject.ts';
import { startDecisions } from './decide/subject.ts';
import { startDeliveries } from './delivery/subject.ts';
import { governorCalls } from './governor/governor-calls.ts';
import { Governor } from './governor/governor.ts';
import { holdsView } from './governor/hold-list.ts';
import { LaptopWatch } from './governor/laptop.ts';
import { SleepWatch } from './governor/sleep-watch.ts';
import { startStageLabels } from './governor/stage-labels.ts';
import { governorView } from './governor/status.ts';
import { followStartAtLogin, keepAwakeForRuns } from './governor/system-settings.ts';
import { appCalls } from './health/app-calls.ts';
import { spendView } from './health/spend.ts';
import { summaryView } from './health/summary.ts';
import type { Engine, Host } from './host.ts';
import { startInbox } from './inbox/subject.ts';
import { itemCalls } from './items/item-calls.ts';
import { itemViews } from './items/item-views.ts';
import { tickCalls } from './items/tick-calls.ts';
import { unsentCalls, unsentViews } from './items/unsent.ts';
import { findRun, repoById } from './ledger/lookup.ts';
import { keepStandings } from './ledger/standings.ts';
import { logCalls } from './logs/log-calls.ts';
import type { ReaderCalls } from './logs/reader-calls.ts';
import { startRetention } from './logs/retention.ts';
import { startTrains } from './merge/subject.ts';
import { noticeCalls, noticeView } from './notices/notice-calls.ts';
import { startNotices } from './notices/notices.ts';
import { Push } from './notices/push.ts';
import { startOutbox } from './outbox/outbox.ts';
import { startCoverage } from './overview/coverage.ts';
import { overviewViews } from './overview/overview-views.ts';
import { startSampling } from './overview/trends.ts';
import { trainObstacle } from './policy/governor/obstacles.ts';
import { surveyRecipe } from './policy/surveys.ts';
import { workRulesOf } from './policy/work-rules.ts';
import { projectViews } from './projects/project-views.ts';
import { filterCalls } from './projects/saved-filters.ts';
import { RepoJobs } from './repos/jobs.ts';
import { repoCalls } from './repos/repo-calls.ts';
import { repoViews } from './repos/repo-views.ts';
import { startReview } from './review/subject.ts';
import { startRepairs } from './runs/repair.ts';
import { hostCalls } from './runs/refused-hosts.ts';
import { conversationCalls, conversationView } from './runs/conversation-calls.ts';
import { workspaceCalls } from './runs/open-workspace.ts';
import { requireReady } from './runs/preflight.ts';
import { recipeSkip } from './runs/recipes/history.ts';
import { recipeCalls, scheduleView, startSchedules } from './runs/recipes/schedules.ts';
import { runCalls } from './runs/run-calls.ts';
import { runRows, runViews } from './runs/run-rows.ts';
import { Scheduler } from './runs/scheduler.ts';
import type { RunServices } from './runs/services.ts';
import { Shells } from './runs/shells.ts';
import { unshippedView } from './runs/unshipped.ts';
import { startWarmUp } from './runs/warm-up.ts';
import { searchCalls } from './search/search-calls.ts';
import { listSettings } from './search/setting-list.ts';
import { settingsView } from './search/settings-view.ts';
import { assembleServices, closeServices } from './services/assemble.ts';
import { CleanCheckouts } from './services/clean-checkouts.ts';
import { ReaderThread } from './services/reader-thread.ts';
import { lockHome } from './store/engine-lock.ts';
import { storeConfiguredRepos } from './sync/configured-repos.ts';
import { startPolling } from './sync/poller.ts';
import type { AgentServer } from './tools/agent-server.ts';
import { dispatchCall, subscribeToView } from './views/dispatch.ts';
import type { Handlers, ViewSources } from './views/subject.ts';
import { workspacePath } from './workspaces/run-space.ts';

/** The composition root. A new subject adds a line to `handlers`, to `sources`, and to what is started. */
export async function startEngine(host: Host): Promise<Engine> {
  const home = createHome(host.homeRoot);
  const unlock = lockHome(home.root);
  const sleep = new SleepWatch(() => host.now());
  let agentServer: Promise<AgentServer> | undefined;
  const adapters = assembleServices({ ...host, now: () => sleep.now() }, home);
  const services: RunServices = {
    ...adapters,
    cleanCheckouts: new CleanCheckouts(adapters),
    shells: new Shells(),
    verifySlots: pLimit(1),
    governorState: () => governor.consider().state,
    async agentPort() {
      // Loaded with the first run, which keeps the MCP SDK out of start-up.
      agentServer ??= import('./tools/agent-server.ts').then(({ startAgentServer }) =>
        startAgentServer(services, (runId) => scheduler.lineOf(runId)?.session),
      );
      return (await agentServer).port;
    },
  };
  const { ledger, remotes, installation } = services;
  const logFailure = (error: unknown): void => ledger.log.error({ err: error }, 'Background work failed');
  const scheduler = new Scheduler(services);
  const logReader = new ReaderThread<ReaderCalls>(installation.logReaderScript);
  const laptop = new LaptopWatch(ledger, host, sleep);
  const requireReadyIn = (repoId: number, backend: string): Promise<void> =>
    requireReady(services, repoById(ledger, repoId), backend);
  const governor: Governor = new Governor(ledger, {
    laptop: () => laptop.read(),
    labelOf: (backend) => services.backends.labelOf(backend),
    requireReady: requireReadyIn,
    surveySkip: (repoId, role) => recipeSkip(services, repoById(ledger, repoId), surveyRecipe(role)),
  });
  const repoJobs = new RepoJobs();
  const push = new Push(services);
  const deviceSignIn = new DeviceSignIn(services);
  const onDecision = (listener: () => void): (() => void) => {
    governor.changes.on('decided', listener);
    return () => void governor.changes.off('decided', listener);
  };
  const agents = startAgents(services, {
    latest: () => governor.latest ?? governor.consider().decision,
    onChange: onDecision,
  });
  const inbox = startInbox(services, {
    readiness: { unready: () => governor.unreadyBackends(), onChange: onDecision },
    readRuns: (where) => runRows(services, where),
    handlers: (): Handlers => handlers,
  });
  const audit = auditSubject(services, listSettings);
  const cost = costSubject(ledger);
  const approvals = approvalSubject(ledger, (): Handlers => handlers);
  const deliveries = startDeliveries(services, (repo, backend) => requireReady(services, repo, backend));
  const review = startReview(services, { requireReady: requireReadyIn });
  const decisions = startDecisions(services, {
    calls: (): Handlers => handlers,
    requireReady: requireReadyIn,
  });
  const repairs = startRepairs(services);
  const trains = startTrains(services, {
    obstacle: (repoId, unattended) => trainObstacle(services.governorState(), repoId, unattended),
  });
  const standings = keepStandings(ledger.store, ledger.facts, ledger.now);

  const handlers: Handlers = {
    ...appCalls(services),
    ...agents.calls,
    ...inbox.calls,
    ...audit.calls,
    ...cost.calls,
    ...review.calls,
    ...repairs.calls,
    ...trains.calls,
    ...approvals.calls,
    ...decisions.calls,
    ...deliveries.calls,
    ...accountCalls(services, deviceSignIn),
    ...repoCalls(services, repoJobs),
    ...itemCalls(ledger, remotes, (): Handlers => handlers),
    ...tickCalls(services),
    ...unsentCalls(ledger),
    ...filterCalls(ledger),
    ...runCalls(services, scheduler),
    ...conversationCalls(services, scheduler),
    ...workspaceCalls(services, scheduler),
    ...recipeCalls(services),
    ...governorCalls(ledger, governor),
    ...hostCalls(services),
    ...noticeCalls(ledger, host, push),
    ...searchCalls(ledger),
    ...logCalls(services, logReader),
  };
  const sources: ViewSources = {
    ...summaryView(ledger),
    ...spendView(ledger),
    ...holdsView(ledger),
    ...settingsView(ledger),
    ...agents.views,
    ...inbox.views,
    ...audit.views,
    ...cost.views,
    ...review.views,
    ...trains.views,
    ...approvals.views,
    ...deliveries.views,
    ...forgeView(services),
    ...repoViews(services, repoJobs),
    ...itemViews(ledger),
    ...activityViews(ledger, trains.views.trains),
    ...unsentViews(ledger),
    ...overviewViews(ledger),
    ...projectViews(ledger),
    ...runViews(services),
    ...unshippedView(ledger),
    ...conversationView(ledger),
    ...noticeView(ledger, host, push),
    ...scheduleView(ledger),
    ...governorView(ledger, governor),
  };

  function followSettings(): void {
    storeConfiguredRepos(ledger);
    const { current } = ledger.settings;
    const rules = [installation.version, current.repos.map(({ name }) => [name, workRulesOf(current, name)])];
    if (ledger.settings.loaded) standings.followRules(JSON.stringify(rules)).catch(logFailure);
  }
  // First, so that every later listener finds a row for each repository.
  ledger.settings.onChange(followSettings);
  followSettings();

  const call = (name: string, input: unknown): Promise<unknown> => dispatchCall(handlers, name, input);
  const stops = [
    audit.start(),
    await serveOwner(home, call),
    startPolling(ledger, remotes, host, laptop),
    startOutbox(ledger, remotes),
    startSampling(ledger),
    startCoverage(ledger),
    startSchedules(services),
    startStageLabels(ledger),
    startWarmUp(services),
    () => governor.close(),
    laptop.onChange((change) => {
      if (change === 'woke') standings.expire();
      governor.wake();
    }),
    keepAwakeForRuns(ledger, laptop, host),
    followStartAtLogin(ledger, host),
    () => laptop.close(),
    startRetention(ledger, home.terminals),
    () => void logReader.close(),
    agents.close,
    inbox.close,
    review.close,
    decisions.close,
    repairs.close,
    trains.close,
    deliveries.close,
    () => standings.close(),
    startNotices(ledger, host, push),
    () => push.close(),
    () => repoJobs.close(),
    () => deviceSignIn.cancel(),
  ];
  Promise.all([scheduler.start(), laptop.ready])
    .then(() => {
      governor.start();
      trains.start();
    })
    .catch(logFailure);

  return {
    call: call as Engine['call'],
    subscribe: (name, params, listener) => subscribeToView(ledger, sources, { name, params }, listener),
    attachTerminal: (id, listener) => services.processes.attach(id, listener),
    workspaceOf(id) {
      const run = findRun(ledger, id);
      return run && run.workspace !== 'none' ? workspacePath(home, id) : null;
    },
    close: once(async () => {
      stops.forEach((stop) => stop());
      // Ending the processes is what lets a step that waits on one of them return.
      await Promise.all([scheduler.close(), services.processes.close(), audit.close()]);
      (await agentServer)?.close();
      await closeServices(services);
      unlock();
    }),
  };
}
