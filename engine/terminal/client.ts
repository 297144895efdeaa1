import { createHash, randomUUID } from 'node:crypto';
import type { Home } from '../config/home.ts';
import type { Installation } from '../config/installation.ts';
import { secretsIn } from '../config/known-secrets.ts';
import { maskSecrets } from '../config/mask.ts';
import { fromReply, SkepError } from '../contract/errors.ts';
import type { TerminalEvent, TerminalLink } from '../contract/terminal.ts';
import { sandboxSurroundings } from '../sandbox/environment.ts';
import { startSupervisor, type Connection } from './connection.ts';
import { endOrphans, tagged } from './process-tree.ts';
import type { Exit, Glance, ProcessIdentity, Processes, ProcessSpec, TerminalProcess } from './processes.ts';
import type { Surroundings } from './protocol.ts';

const KILLED = 137;
/** A log has two parts, so one runaway takes at most a quarter of the space for logs. */
const PARTS_IN_ALL = 8;
const LARGEST_PART_BYTES = 256 * 2 ** 20;
/** Focus and mouse reports, and answers to a program's queries. */
const AUTOMATIC_REPLY =
  // eslint-disable-next-line no-control-regex
  /\x1b\[(?:[IO]|<[\d;]+[Mm]|[?>]?[\d;]*(?:[cnRt]|\$y))|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)/g;

interface Options {
  home: Home;
  installation: Installation;
  /** For finding the sandbox's programs, the owner's toolchains and their proxy. */
  ownerEnv: () => Promise<NodeJS.ProcessEnv>;
  knownSecrets?: () => Promise<string[]>;
  /** The space for all logs together. */
  logBytes?: () => number;
}

interface Supervisor extends Connection {
  tag: string;
  running: Map<number, Running>;
}

interface Running {
  terminal: string;
  identity: ProcessIdentity | null;
  typedAt: number | null;
  settle(exit: Exit): void;
  onRefused?: (host: string) => void;
}

/** An id becomes a file name. */
function checkTerminalId(id: string): void {
  if (/^\w[\w.-]{0,127}$/.test(id)) return;
  throw new SkepError(
    'invalid',
    `${JSON.stringify(id)} is not a terminal's id: use letters, digits, - and _.`,
  );
}

/** The engine's end of the supervisor process, which holds every pty, log and sandbox. */
export function createProcesses(options: Options): Processes {
  const { home, installation, ownerEnv, knownSecrets, logBytes } = options;
  const homeTag = `${createHash('sha256').update(home.root).digest('hex').slice(0, 16)}/`;
  const engineTag = `${homeTag}${randomUUID()}.`;
  const views = new Map<number, { terminal: string; listener: (event: TerminalEvent) => void }>();
  let current: Supervisor | null = null;
  let clearedUp: Promise<unknown> = Promise.resolve();
  let isClosed = false;
  let lastId = 0;
  /** As of the last start of a process. */
  let known: string[] = [];

  function start(): Supervisor {
    const tag = `${engineTag}${++lastId}/`;
    const running = new Map<number, Running>();
    const connection = startSupervisor(
      installation,
      {
        skepHome: home.root,
        logs: home.terminals,
        readable: [...installation.readable, installation.runtime, home.bin],
        tag,
      },
      {
        show: (view, event) => views.get(view)?.listener(event),
        refused: (id, host) => running.get(id)?.onRefused?.(host),
        exited(id, exit) {
          running.get(id)?.settle(exit);
          running.delete(id);
        },
      },
    );
    const started = { ...connection, tag, running };
    clearedUp = Promise.allSettled([clearedUp, connection.ended.then((cause) => clearUp(started, cause))]);
    for (const [view, { terminal }] of views) void connection.calls.attach(view, terminal);
    return started;
  }

  async function clearUp({ tag, running }: Supervisor, cause: string): Promise<void> {
    current = null;
    const orphans = [...running.values()];
    try {
      for (const { listener } of views.values()) listener({ type: 'live', live: false });
      await endOrphans(
        // The tag finds this supervisor's processes; a marker may be in use again under the next.
        orphans.flatMap(({ identity }) => (identity ? { ...identity, marker: '' } : [])),
        tagged(tag),
      );
    } finally {
      for (const orphan of orphans) orphan.settle({ code: KILLED, tail: cause });
    }
  }

  function supervisor(): Supervisor {
    if (isClosed) throw new SkepError('unavailable', 'Skep is shutting down, so it starts nothing new.');
    return (current ??= start());
  }

  /** For messages that need no answer, and mean nothing once their supervisor is gone. */
  function open(target: Supervisor | null): Supervisor['calls'] | null {
    return target && !target.calls.$closed ? target.calls : null;
  }

  async function surroundings(): Promise<Surroundings> {
    return sandboxSurroundings(await ownerEnv());
  }

  async function spawn(
    terminal: string,
    spec: ProcessSpec,
    onRefused?: Running['onRefused'],
  ): Promise<TerminalProcess> {
    checkTerminalId(terminal);
    const around = spec.confinement ? await surroundings() : {};
    known = (await knownSecrets?.()) ?? [];
    const recording = {
      marker: spec.marker,
      secrets: [...known, ...secretsIn(spec.env), ...(spec.secrets ?? [])],
      partBytes: Math.min(LARGEST_PART_BYTES, (logBytes?.() ?? Infinity) / PARTS_IN_ALL),
    };
    const owner = supervisor();
    const id = ++lastId;
    const { promise: exited, resolve: settle } = Promise.withResolvers<Exit>();
    const entry: Running = { terminal, identity: null, typedAt: null, settle, onRefused };
    owner.running.set(id, entry);
    const reply = await owner.calls.spawn(id, terminal, spec, around, recording);
    if (!reply.ok) owner.running.delete(id);
    entry.identity = fromReply(reply);
    let glance: Glance = { title: '', text: '', printedAt: null };
    return {
      identity: entry.identity,
      exited,
      write: (data) => void open(owner)?.write(id, data),
      look: async () => (glance = (await owner.calls.look(id).catch(() => null)) ?? glance),
      setRepoHosts: (hosts) => void open(owner)?.setRepoHosts(id, hosts),
      kill() {
        void open(owner)?.kill(id);
        return exited;
      },
      lastTypedAt: () => entry.typedAt,
    };
  }

  function attach(terminal: string, listener: (event: TerminalEvent) => void): TerminalLink {
    checkTerminalId(terminal);
    const view = ++lastId;
    void open(supervisor())?.attach(view, terminal);
    views.set(view, { terminal, listener });
    return {
      write(data) {
        if (!views.has(view)) return;
        void open(current)?.type(view, data);
        if (data.replace(AUTOMATIC_REPLY, '') === '') return;
        for (const entry of current?.running.values() ?? []) {
          if (entry.terminal === terminal) entry.typedAt = Date.now();
        }
      },
      resize: (cols, rows, claims = true) => void open(current)?.resize(view, cols, rows, claims),
      acknowledge: (characters) => void open(current)?.acknowledge(view, characters),
      close: () => void (views.delete(view) && open(current)?.detach(view)),
    };
  }

  return {
    spawn,
    attach,
    async sandboxStatus() {
      const around = await surroundings();
      return supervisor().calls.sandboxStatus(around);
    },
    async exec(spec, timeoutMs, signal) {
      const around = spec.confinement ? await surroundings() : {};
      signal?.throwIfAborted();
      const [owner, id] = [supervisor(), ++lastId];
      const kill = (): void => void open(owner)?.kill(id);
      signal?.addEventListener('abort', kill);
      try {
        return fromReply(await owner.calls.exec(id, spec, timeoutMs, around));
      } finally {
        signal?.removeEventListener('abort', kill);
      }
    },
    announce(terminal, text) {
      checkTerminalId(terminal);
      if (!isClosed) void open(supervisor())?.announce(terminal, maskSecrets(text, known));
    },
    endLeftovers: (identities) =>
      endOrphans(identities, (row) => tagged(homeTag)(row) && !tagged(engineTag)(row)),
    async close() {
      isClosed = true;
      // A supervisor that dies instead of answering is cleared up all the same.
      await current?.calls.endAll().catch(() => {});
      current?.disconnect();
      await clearedUp;
    },
  };
}
