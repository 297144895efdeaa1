import { homeAt, homeRoot } from '../config/home.ts';
import { parseSettings } from '../config/parse-settings.ts';
import { readSettingsText } from '../config/settings-file.ts';
import type { Summary } from '../contract/app.ts';
import type { RepoRow } from '../contract/repos.ts';
import { startEngine } from '../engine.ts';
import type { Engine } from '../host.ts';
import { keepAwake } from './keep-awake.ts';
import { printLine } from './output.ts';

/** With no window to show them, problems are printed as they arise. */
function printProblems(engine: Engine): void {
  const printed = new Map<string, string | null>();
  const report = (subject: string, problem: string | null): void => {
    if (problem && printed.get(subject) !== problem) printLine(`${subject}: ${problem}`, process.stderr);
    printed.set(subject, problem);
  };
  engine.subscribe('repos', {}, ({ changed }) =>
    (changed as RepoRow[]).forEach(({ name, problem }) => report(name, problem)),
  );
  engine.subscribe(
    'summary',
    {},
    ({ meta }) => meta && report('Settings not applied', (meta as Summary).settingsProblem),
  );
}

export async function serve(): Promise<never> {
  const root = homeRoot();
  // Nobody would see a banner, so settings that are bad from the start are fatal.
  parseSettings(readSettingsText(homeAt(root).settingsFile));
  const asked = new Promise((resolve) => {
    for (const event of ['SIGTERM', 'SIGINT', 'SIGHUP', 'disconnect']) process.on(event, resolve);
  });
  const engine = await startEngine({
    homeRoot: root,
    env: process.env,
    now: Date.now,
    keepAwake,
    notify: ({ title, body }) => printLine(`${title}. ${body.replace('\n', '. ')}`),
  });
  printLine(`Skep is running for ${root}.`);
  printProblems(engine);
  await asked;
  await engine.close();
  process.exit(0);
}
