import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { basename, delimiter } from 'node:path';
import { takeWhile } from 'es-toolkit';

const TIME_LIMIT_MS = 10_000;
const OUTPUT_LIMIT = 4_000_000;
/** Keeps start-up files from opening tmux or asking about updates. */
const QUIET_START = {
  DISABLE_AUTO_UPDATE: 'true',
  ZSH_TMUX_AUTOSTART: 'false',
  ZSH_TMUX_AUTOSTARTED: 'true',
};
const SHELL_STATE = ['_', 'PWD', 'OLDPWD', 'SHLVL'];
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin$/;

/** The program and its script travel as variables, because shells do not agree on quoting. */
function probeArguments(shell: string): string[] {
  const name = basename(shell);
  if (/^(pwsh|powershell)/.test(name))
    return ['-Login', '-Command', '& $env:SKEP_RUNTIME -p $env:SKEP_PROBE'];
  if (name === 'nu') return ['-i', '-l', '-c', '^$env.SKEP_RUNTIME -p $env.SKEP_PROBE'];
  const command = '"$SKEP_RUNTIME" -p "$SKEP_PROBE"';
  return /^t?csh$/.test(name) ? ['-ic', command] : ['-i', '-l', '-c', command];
}

function askShell(env: NodeJS.ProcessEnv, timeLimitMs: number): Promise<NodeJS.ProcessEnv> {
  const shell = env.SHELL || userInfo().shell || '/bin/sh';
  // JSON between random markers survives banners, and values that span lines.
  const marker = randomUUID();
  const own = {
    ...QUIET_START,
    ELECTRON_RUN_AS_NODE: '1',
    SKEP_RUNTIME: process.execPath,
    SKEP_PROBE: `'<${marker}'+'>'+JSON.stringify(process.env)+'</${marker}'+'>'`,
  };
  const child = spawn(shell, probeArguments(shell), {
    env: { ...env, ...own },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const giveUp = (): void => {
    reject(new Error('The shell did not answer'));
    try {
      process.kill(-child.pid!, 'SIGKILL');
    } catch {
      // It has gone, and left its output open in some other process.
    }
  };
  const timer = setTimeout(giveUp, timeLimitMs);
  process.once('exit', giveUp);
  const answer = new RegExp(`<${marker}>(.*)</${marker}>`);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output = (output + chunk).slice(-OUTPUT_LIMIT);
    // Not at its exit: a program that a start-up file left running can hold the output open.
    const json = answer.exec(output)?.[1];
    if (json) resolve(json);
  });
  child.on('error', reject).on('close', reject);
  return promise
    .then((json) => {
      const found = JSON.parse(json) as NodeJS.ProcessEnv;
      for (const name of [...Object.keys(own), ...SHELL_STATE]) delete found[name];
      return found;
    })
    .finally(() => {
      clearTimeout(timer);
      process.off('exit', giveUp);
      child.stdout.destroy();
      child.unref();
    });
}

/** The shell's order holds, so that pyenv or nvm outranks the system. Only what Skep was given on purpose goes before it. */
function mergePaths(given = '', login = ''): string {
  const folders = given.split(delimiter);
  const chosen = takeWhile(folders, (folder) => !SYSTEM_FOLDER.test(folder));
  return [...new Set([...chosen, ...login.split(delimiter), ...folders])].filter(Boolean).join(delimiter);
}

/** `env` with what the owner's shell would add to it, which an app started from the Dock or a menu lacks. */
export async function loginEnvironment(
  env: NodeJS.ProcessEnv,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<NodeJS.ProcessEnv> {
  // A desktop session started from a console hands on TERM=linux, and some launchers set TERM=dumb.
  const isFromTerminal = !!env.TERM && !['dumb', 'linux'].includes(env.TERM);
  if (process.platform === 'win32' || isFromTerminal) return env;
  try {
    const login = await askShell(env, timeLimitMs);
    return { ...login, ...env, PATH: mergePaths(env.PATH, login.PATH) };
  } catch {
    return env;
  }
}
