import { testGateway } from '../backends/gateway-test.ts';
import { addressOf } from '../backends/gateways.ts';
import { setSetting } from '../config/settings-file.ts';
import { parseInput } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import { CLI_PROTOCOLS, GATEWAY_PRESETS, type GatewayDraft, type GatewayRow } from '../contract/gateways.ts';
import { CLI_KINDS, gatewaySchema, type GatewaySettings } from '../contract/settings.ts';
import { record } from '../ledger/audit.ts';
import { releaseBackend } from '../ledger/backend-holds.ts';
import type { Services } from '../services/services.ts';
import { secrets } from '../store/tables/forge-state.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';

function usersOf({ ledger, backends }: Services, name: string): GatewayRow['usedBy'] {
  return Object.entries(ledger.settings.current.backends)
    .filter(([, backend]) => backend.kind !== 'command' && backend.gateway === name)
    .map(([id]) => ({ id, label: backends.labelOf(id) }));
}

function settingsFrom({ kind, url, keyEnv, key }: GatewayDraft): GatewaySettings {
  if (key && keyEnv) throw new SkepError('invalid', 'Give either a key or the variable that holds it.');
  if (!url && !GATEWAY_PRESETS[kind].url)
    throw new SkepError('invalid', 'This kind of gateway needs an address.');
  return parseInput(gatewaySchema, { kind, url, key_env: keyEnv });
}

export function gatewayCalls(services: Services): HandlersOf<'gateways'> {
  const { ledger, gateways } = services;

  async function write(name: string, draft: GatewayDraft, before: GatewaySettings | null): Promise<void> {
    const settings = settingsFrom(draft);
    const sealed = draft.key ? await gateways.seal(draft.key) : null;
    ledger.settings.edit((document, current) => {
      if (!before && Object.hasOwn(current.gateways, name))
        throw new SkepError('refused', `There is already a gateway named "${name}".`);
      for (const field of ['kind', 'url', 'key_env'] as const)
        setSetting(document, ['gateways', name, field], settings[field] ?? null);
    });
    const dropsKey =
      draft.key === null || draft.keyEnv || (before && addressOf(before) !== addressOf(settings));
    if (before && dropsKey) gateways.forgetKey(name, before);
    if (sealed) gateways.store(name, settings, sealed);
    if (draft.key !== undefined) for (const { id } of usersOf(services, name)) releaseBackend(ledger, id);
    record(ledger, {
      actor: 'owner',
      action: before ? 'gateway.changed' : 'gateway.added',
      text: `${before ? 'Changed' : 'Added'} the gateway ${name}, at ${addressOf(settings)}.${sealed ? ' Stored its key.' : dropsKey && before ? ' Forgot any stored key.' : ''}`,
    });
    // Its backends were last looked at before the key was stored.
    ledger.settings.announce();
  }

  return {
    'gateways.add': ({ gateway, ...draft }) => write(gateway, draft, null),

    'gateways.save': ({ gateway, ...draft }) => write(gateway, draft, gateways.settingsOf(gateway)),

    'gateways.remove'({ gateway: name }) {
      const settings = gateways.settingsOf(name);
      const users = usersOf(services, name).map(({ label }) => label);
      // Unhooking them here would quietly move their work to another way of paying.
      if (users.length > 0)
        throw new SkepError('refused', `"${name}" is used by ${users.join(', ')}. Change that first.`);
      ledger.settings.edit((document) => setSetting(document, ['gateways', name], null));
      gateways.forgetKey(name, settings);
      record(ledger, { actor: 'owner', action: 'gateway.removed', text: `Removed the gateway ${name}.` });
    },

    async 'gateways.test'({ gateway, draft }) {
      const found = await testGateway(
        await gateways.resolve(gateway, draft && settingsFrom(draft), draft?.key),
      );
      const fitting = CLI_KINDS.filter((kind) => found.protocols.includes(CLI_PROTOCOLS[kind]));
      return { ...found, clis: fitting.map((kind) => services.backends.labelOf(kind)) };
    },
  };
}

export function gatewayView(services: Services): Pick<ViewSources, 'gateways'> {
  const { ledger, gateways } = services;
  const rowOf = ([id, settings]: [string, GatewaySettings]): GatewayRow => ({
    id,
    kind: settings.kind,
    url: addressOf(settings),
    keyEnv: settings.key_env ?? null,
    hasStoredKey: gateways.hasStoredKey(id, settings),
    usedBy: usersOf(services, id),
  });
  return {
    gateways: {
      tables: [secrets],
      read: () => ({ rows: Object.entries(ledger.settings.current.gateways).map(rowOf), meta: null }),
    },
  };
}
