export interface Invocation {
  file: string;
  args: string[];
  env: Record<string, string>;
}

/** In the environment of the program and its children, but not of the sandbox's own processes around them. */
export const INSIDE_ENTRY = 'SKEP_CONFINED=1';

/** On Linux node-pty leaves every other terminal's pty open in a new process. */
const CLOSE_INHERITED_FILES = `
for fd in /proc/self/fd/*; do fd=\${fd##*/}; [ "$fd" -gt 2 ] && eval "exec $fd>&-"; done`;

/** What starts srt's command. With no shell left in between, bubblewrap dies with the supervisor. */
export function launcher(command: string, bash: string | null): Omit<Invocation, 'env'> {
  if (!bash) return { file: '/bin/sh', args: ['-c', `exec ${command}`] };
  // Closed out here, so that the sandbox's own processes do not hold them either. Only bash can close those above 9.
  // It is not confined yet and its HOME is the run's, so the flags keep it from reading any start-up file.
  return { file: bash, args: ['--norc', '-p', '-c', `${CLOSE_INHERITED_FILES}\nexec ${command}`] };
}

/**
 * The sandbox has a loopback of its own, and not every client can be made to use a proxy for it. So each port
 * is served inside by a relay to srt's proxy, and the program starts when they all listen.
 */
function relays(ports: number[]): string {
  return `
auth=\${HTTP_PROXY#http://}; auth=\${auth%@*}; printf -v auth %b "\${auth//%/\\\\x}"
for port in ${ports.join(' ')}; do
  relay=$("$SKEP_SOCAT" "TCP4-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=1024" \\
    "PROXY:127.0.0.1:127.0.0.1:$port,proxyport=3128,nodelay,proxyauth=$auth" </dev/null >/dev/null 2>&1 & echo $!)
  printf -v listening '0100007F:%04X 00000000:0000 0A' "$port"
  until [[ $(</proc/net/tcp) == *"$listening"* ]]; do
    kill -0 "$relay" 2>/dev/null || { echo "The sandbox cannot offer port $port. Use one above 1024, other than 1080 and 3128." >&2; exit 126; }
  done
done`;
}

/**
 * The bash script that runs first inside the sandbox, and the environment that it needs. Arguments travel as
 * variables: srt quotes its command three times over, and no user's text should pass through a shell at all.
 */
export function entryScript(
  { file, args, env }: Invocation,
  ports: number[],
  socat: string | null,
): { script: string; env: Record<string, string> } {
  const argv = Object.fromEntries([file, ...args].map((word, index) => [`SKEP_ARG_${index}`, word]));
  const carried = {
    ...argv,
    SKEP_PATH: env.PATH ?? '',
    SKEP_TMPDIR: env.TMPDIR ?? '',
    SKEP_SOCAT: socat ?? '',
  };
  const script = [
    socat && ports.length > 0 ? relays(ports) : '',
    `set -- ${Object.keys(argv)
      .map((name) => `"$${name}"`)
      .join(' ')}`,
    `export ${INSIDE_ENTRY} PATH="$SKEP_PATH" TMPDIR="$SKEP_TMPDIR"`,
    // srt also lists private addresses, to which there is no way but through its proxy.
    'export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1',
    // zsh ignores TMPDIR, and cannot run a here-document without somewhere to write.
    'if [ -n "$TMPDIR" ]; then export TMPPREFIX="$TMPDIR/zsh"; else unset TMPDIR; fi',
    `unset ${Object.keys(carried).join(' ')}`,
    'exec "$@"',
  ].join('\n');
  // Until it is inside, only the system's own programs may run.
  return { script, env: { ...env, ...carried, PATH: '/usr/bin:/bin' } };
}
