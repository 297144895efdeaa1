// Skep's practice agent: a script that works the sample's issues from the prepared fixes in fixes.json.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough after each step for a person to follow it. */
const PAUSE_MS = 500;

const paint = (code, text) => `\x1b[${code}m${text}\x1b[0m`;

async function step(text) {
  await sleep(PAUSE_MS);
  console.log(`\n${paint('1;33', '●')} ${paint(1, text)}`);
}

function run(program, ...args) {
  return spawnSync(program, args, { stdio: 'inherit' }).status === 0;
}

function stop(message) {
  console.error(paint(31, message));
  process.exit(1);
}

function callTool(name, input) {
  const json = JSON.stringify(input);
  // On Windows `skep` is a batch file, which only cmd.exe can start. As escapes, the texts mean nothing to it.
  const escaped = json.replace(/\\"|[ %&<>^|!()]/g, (text) => {
    return `\\u${text.at(-1).charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
  const options = { stdio: ['ignore', 'ignore', 'inherit'] };
  const { status } =
    process.platform === 'win32'
      ? spawnSync(`skep tool ${name} "${escaped.replaceAll('"', '""')}"`, { ...options, shell: true })
      : spawnSync('skep', ['tool', name, json], options);
  if (status !== 0) stop(`Skep did not accept ${name}.`);
}

function giveUp(reason) {
  console.log(`\n${reason}`);
  callTool('report_blocker', { reason });
  process.exit(0);
}

/** Shows the test's report without its stack traces and counters. */
function runTest(file) {
  console.log(paint(2, `$ node --test ${file}`));
  const { status, stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=spec', file], {
    encoding: 'utf8',
  });
  const [results] = stdout.split('ℹ');
  const cause = /AssertionError.*\n([^]*?)\n\s+at /.exec(stdout)?.[1] ?? '';
  console.log(
    `${paint(status === 0 ? 32 : 31, results.trim())}${cause.replace(/\n\s*(?=\n)/g, '')}`.trimEnd(),
  );
  return status === 0;
}

function applyFix({ file, before, after }) {
  const source = readFileSync(file, 'utf8');
  const asInFile = (text) => (source.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  if (source.includes(asInFile(after))) return console.log('The fix is already there.');
  if (!source.includes(asInFile(before))) giveUp(`${file} has changed, so the prepared fix no longer fits.`);
  writeFileSync(
    file,
    source.replace(asInFile(before), () => asInFile(after)),
  );
  run('git', '--no-pager', 'diff', '--', file);
}

console.log(paint(1, 'Practice agent'));
console.log('This agent is scripted: it uses no model, and replays a fix that was prepared for the sample.');

const prompt = readFileSync(process.env.SKEP_PROMPT_FILE, 'utf8');
const fixes = JSON.parse(readFileSync(new URL('fixes.json', import.meta.url), 'utf8'));
// Each issue names its failing test. A comment further down may name another.
const place = (fix) => prompt.indexOf(`bugs/${fix.test}`);
const [fix] = fixes.filter((each) => place(each) >= 0).sort((a, b) => place(a) - place(b));
const test = fix && [`bugs/${fix.test}`, `test/${fix.test}`].find(existsSync);
if (!test || !existsSync(fix.file)) {
  giveUp(
    "The practice agent knows only the sample's issues. Set up an agent such as Claude Code for this task.",
  );
}

if (process.env.SKEP_ROLE === 'reviewer') {
  await step('Running the test that the issue names');
  const passes = runTest(test);
  const summary = `Its test ${passes ? 'passes' : 'fails'}. The scripted practice agent checks nothing else.`;
  callTool('submit_review', { verdict: passes ? 'approve' : 'human', summary });
  process.exit(0);
}

await step('Running the test that the issue names');
runTest(test);

await step(`Applying the prepared fix to ${fix.file}`);
applyFix(fix);

await step('Moving the test into the suite, and running it again');
renameSync(test, `test/${fix.test}`);
if (!runTest(`test/${fix.test}`)) stop('The test still fails.');

await step('Committing');
if (!run('git', 'add', '--all')) stop('git could not stage the fix.');
if (run('git', 'diff', '--cached', '--quiet')) console.log('It is already committed.');
else if (!run('git', 'commit', '--message', fix.title)) stop('git could not commit the fix.');

await step('Describing the change for the pull request');
callTool('describe_change', {
  title: fix.title,
  summary: `${fix.summary}\n\nIts test moves from \`bugs/\` into the suite. The scripted practice agent made this change, with no model.`,
});
console.log('Done. Skep takes it from here.');
