// What each npm script does. Start it through run.js, which installs the packages first.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { CONDA_RUNTIME, findRuntime, ROOT } from '../bin/runtime.js';
import { messageOf } from '../engine/contract/errors.ts';
import { IS_CI, run, runTool, toolScript } from './commands.ts';
import { installFromConda } from './conda.ts';
import { ensureRuntime } from './electron-runtime.ts';
import {
  DESKTOP_EXTRAS,
  ELECTRON_LIBRARIES,
  ensureSystemPackages,
  TEST_EXTRAS,
  SANDBOX,
  VIRTUAL_DESKTOP,
  type Packages,
} from './system-packages.ts';
import { CORE_DESKTOP_TESTS, LONG_ENGINE_TESTS } from './test-tiers.ts';
import { runOnVirtualDesktop } from './virtual-desktop.ts';

const TO_USE: Packages = { ...ELECTRON_LIBRARIES, ...DESKTOP_EXTRAS, ...SANDBOX };
const TO_TEST: Packages = { ...TO_USE, ...VIRTUAL_DESKTOP, ...(IS_CI && TEST_EXTRAS) };

async function build(required: Packages, wanted: Packages): Promise<void> {
  await ensureSystemPackages(required, wanted);
  await ensureRuntime();
  // node-pty 1.1 is published without the right to run its helper, and then starts nothing on macOS.
  if (process.platform === 'darwin') {
    chmodSync(join(ROOT, `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`), 0o755);
  }
  await runTool('electron-vite', ['build', '--logLevel', 'warn']);
}

function packageApp(args: string[]): Promise<void> {
  return runTool('electron-builder', [
    '--config',
    'build/electron-builder.ts',
    '--publish',
    'never',
    ...args,
  ]);
}

function testDesktop(args: string[]): Promise<void> {
  return runOnVirtualDesktop(process.execPath, [
    toolScript('@playwright/test', 'playwright'),
    'test',
    ...args,
  ]);
}

async function actionlint(): Promise<string> {
  const onPath = which.sync('actionlint', { nothrow: true });
  if (onPath) return onPath;
  const prefix = join(ROOT, 'node_modules/.cache/skep/actionlint');
  const program = join(prefix, 'bin/actionlint');
  if (!existsSync(program)) await installFromConda('actionlint', prefix);
  return program;
}

const TASKS: Record<string, (args: string[]) => Promise<void>> = {
  build: () => build({}, TO_USE),
  async start(args) {
    await build(ELECTRON_LIBRARIES, TO_USE);
    await run(process.execPath, ['bin/skep.js', ...args]);
  },
  async test(args) {
    const isAll = args.includes('--all');
    const long = LONG_ENGINE_TESTS.flatMap((name) => ['--exclude', `test/engine/${name}.test.ts`]);
    const core = CORE_DESKTOP_TESTS.map((name) => `/${name}.spec`);
    await build(TO_TEST, TEST_EXTRAS);
    // The desktop tests go one at a time, which alone would leave a core idle.
    const results = await Promise.allSettled([
      runTool('vitest', ['run', ...(isAll ? [] : [...long, '--tagsFilter', '!long'])]),
      packageApp(['--dir']).then(() => testDesktop(isAll ? [] : core)),
    ]);
    const failures = results.flatMap((result) =>
      result.status === 'rejected' ? messageOf(result.reason) : [],
    );
    if (failures.length > 0) throw new Error(failures.join('\n'));
  },
  'test:engine': (args) => runTool('vitest', ['run', ...args]),
  'test:desktop': testDesktop,
  'virtual-desktop': ([program = 'bash', ...args]) => runOnVirtualDesktop(program, args),
  async package(args) {
    await build({}, {});
    // The installers' tools are downloaded from the same place as Electron, so without that it is a folder.
    await packageApp(findRuntime()?.folder === CONDA_RUNTIME ? ['--dir', ...args] : args);
  },
  async bench(args) {
    await build(TO_TEST, {});
    await runOnVirtualDesktop(process.execPath, ['test/bench/main.ts', ...args]);
  },
  async lint() {
    await runTool('eslint', ['--max-warnings', '0', '.']);
    await runTool('dependency-cruiser', [
      '--config',
      '.dependency-cruiser.js',
      'engine',
      'main',
      'preload',
      'renderer',
    ]);
    await runTool('prettier', ['--check', '.']);
  },
  'lint:workflows': async () => run(await actionlint(), []),
  async typecheck() {
    for (const project of ['tsconfig.json', 'renderer/tsconfig.json'])
      await runTool('vue-tsc', ['-p', project]);
  },
  format: () => runTool('prettier', ['--write', '--log-level', 'warn', '.']),
};

const [name = '', ...args] = process.argv.slice(2);
try {
  const task = TASKS[name];
  if (!task)
    throw new Error(`There is no task named "${name}". Choose from: ${Object.keys(TASKS).join(', ')}.`);
  await task(args);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
