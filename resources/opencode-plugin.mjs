// Runs inside OpenCode. It fetches the turn's prompt from Skep and posts OpenCode's events back. It imports only Node's own modules.
import { setTimeout as sleep } from 'node:timers/promises';

const { SKEP_RUN_URL, SKEP_RUN_TOKEN } = process.env;
const EVENTS =
  /^(session\.(status|error)|message\.(part\.)?updated|todo\.updated|permission\.(asked|replied))$/;
const LONGEST_TEXT = 100_000;
const SHOW = { tries: 120, everyMs: 500 };

const plainFetch = globalThis.fetch;
let queue = Promise.resolve();
let lastRefusal = null;
/** Null in an OpenCode that the agent has started itself, which inherits this plugin. */
let turn;

/** Posts arrive in order. One that fails is dropped, since status is not worth the agent's work. */
function post(channel, payload = {}) {
  const request = {
    method: 'POST',
    headers: { authorization: `Bearer ${SKEP_RUN_TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify(payload, (_key, value) =>
      typeof value === 'string' ? value.slice(-LONGEST_TEXT) : value,
    ),
  };
  queue = queue
    .then(() => plainFetch(`${SKEP_RUN_URL}/hook/${channel}`, request))
    .then((reply) => (reply.ok ? reply.json() : null))
    .catch(() => null);
  return queue;
}

/** OpenCode announces a retry without the reply that caused it, so that is noted on its way in. */
async function watchedFetch(address, options) {
  if (options?.method !== 'POST' || String(address).startsWith(`${SKEP_RUN_URL}/`))
    return plainFetch(address, options);
  const reply = await plainFetch(address, options).catch((error) => {
    lastRefusal = null;
    throw error;
  });
  lastRefusal = reply.ok
    ? null
    : {
        statusCode: reply.status,
        responseHeaders: { 'retry-after': reply.headers.get('retry-after') ?? undefined },
        responseBody: await reply.clone().text(),
      };
  return reply;
}

/** Skips the user's own text, and what repeats for every piece of a stream. */
function isWorthPosting({ type, properties: { info, part } }) {
  if (!EVENTS.test(type)) return false;
  if (info) return info.role === 'assistant';
  if (part?.type === 'tool') return ['completed', 'error'].includes(part.state.status);
  return !part || part.type === 'step-finish' || (part.type === 'text' && !!part.time?.end);
}

/** The run's conversation, if it has begun. Its usage is posted again, in case a kill cut the last post off. */
async function findConversation(client) {
  const { data: sessions } = await client.session.list({ throwOnError: true });
  let found = null;
  for (const { id, parentID } of sessions.toSorted((a, b) => a.time.updated - b.time.updated)) {
    const { data: messages } = await client.session.messages({ path: { id }, throwOnError: true });
    if (!parentID && messages.some(({ parts }) => parts.length > 0)) found = id;
    const steps = messages.flatMap(({ info, parts }) =>
      parts.filter(({ type }) => type === 'step-finish').map((part) => ({ part, model: info.modelID })),
    );
    if (steps.length > 0) post('earlier-steps', steps);
  }
  return found;
}

async function begin(client, { title, task, followUp, model, variant }) {
  const resumed = await findConversation(client);
  // With a title of its own, a session asks no model for one.
  const id = resumed ?? (await client.session.create({ body: { title }, throwOnError: true })).data.id;
  const parts = [{ type: 'text', text: (resumed && followUp) || task }];
  await client.session.promptAsync({ path: { id }, body: { parts, model, variant }, throwOnError: true });
  // The screen starts later than this plugin, and misses what is published before it listens.
  for (let tries = 0; tries < SHOW.tries && !(await post('screen'))?.isShown; tries++) {
    await client.tui.publish({ body: { type: 'tui.session.select', properties: { sessionID: id } } });
    await sleep(SHOW.everyMs);
  }
}

/** OpenCode has a second loader of plugins, which takes a repository's even when its settings are turned off. */
function loadNothingFrom(workspace) {
  const filter = new RegExp(`^${workspace.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}[/\\\\]`);
  globalThis.Bun.plugin({
    name: 'skep',
    setup: (loader) => loader.onLoad({ filter }, () => ({ contents: '', loader: 'js' })),
  });
}

export async function SkepPlugin({ client, directory }) {
  // OpenCode makes its plugins anew whenever it reloads its settings.
  if (turn === undefined) {
    turn = (await post('turn'))?.turn ?? null;
    if (turn) {
      loadNothingFrom(directory);
      globalThis.fetch = Object.assign(watchedFetch, plainFetch);
      // Not awaited: OpenCode answers no call until its plugins have loaded.
      begin(client, turn).catch((error) =>
        post('not-started', { why: error?.message ?? JSON.stringify(error) }),
      );
    }
  }
  if (!turn) return {};
  return {
    async event({ event }) {
      if (isWorthPosting(event)) post('event', { ...event, refusal: lastRefusal });
    },
    async 'tool.execute.before'({ tool }, { args }) {
      post('tool', { tool, args });
    },
    async 'chat.params'({ model }, params) {
      // OpenCode would ask for 32,000 tokens, which vLLM refuses for a model with less room.
      if (model.providerID === turn.gatewayProvider) params.maxOutputTokens = undefined;
    },
  };
}
