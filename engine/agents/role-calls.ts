import { and, eq, inArray } from 'drizzle-orm';
import { builtInPrompt, requireRole } from '../config/role-prompt.ts';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import { isBuiltInRole, roleNames } from '../contract/roles.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { record } from '../ledger/audit.ts';
import type { Services } from '../services/services.ts';
import { pausedRoles } from '../store/tables/agents.ts';
import { runs } from '../store/tables/runs.ts';
import type { HandlersOf } from '../views/subject.ts';
import { agentRows, type Governing } from './agent-rows.ts';
import type { BackendWatch } from './backend-watch.ts';

export function roleCalls(
  services: Services,
  watch: BackendWatch,
  governing: Governing,
): HandlersOf<'agents'> {
  const { ledger, installation } = services;
  const { db, store, settings } = ledger;
  const note = (action: string, text: string): void =>
    record(ledger, { actor: 'owner', action: `role.${action}`, text });

  function change(role: string, fields: Record<string, string | string[] | null | undefined>): void {
    settings.edit((document) => {
      for (const [field, value] of Object.entries(fields))
        if (value !== undefined) setSetting(document, ['agents', role, field], value);
    });
  }

  function setPaused(role: string, paused: boolean): void {
    store.write(() =>
      paused
        ? db.insert(pausedRoles).values({ role }).onConflictDoNothing().run()
        : db.delete(pausedRoles).where(eq(pausedRoles.role, role)).run(),
    );
  }

  return {
    async 'agents.list'() {
      await watch.look(false);
      return agentRows(services, watch, governing);
    },

    'agents.pause'({ role, paused }) {
      requireRole(settings.current, role);
      store.write(() => {
        setPaused(role, paused);
        note(paused ? 'paused' : 'resumed', `${paused ? 'Paused' : 'Resumed'} ${role}.`);
      });
    },

    async 'agents.settings'({ role }) {
      requireRole(settings.current, role);
      const defaultPrompt = await builtInPrompt(installation, role);
      const own = settings.current.agents[role] ?? {};
      const { backend = null, model = null, effort = null, about = null, fallback = null } = own;
      return {
        backend,
        model,
        effort,
        about,
        fallback,
        prompt: own.prompt ?? defaultPrompt ?? '',
        defaultPrompt,
      };
    },

    async 'agents.save'({ role, prompt, ...choices }) {
      requireRole(settings.current, role);
      // A stored copy of the default would miss its later improvements.
      change(role, {
        ...choices,
        prompt: prompt === (await builtInPrompt(installation, role)) ? null : prompt,
      });
    },

    'agents.resetPrompt'({ role }) {
      requireRole(settings.current, role);
      if (!isBuiltInRole(role))
        throw new SkepError('refused', `${role} is your own, so it has no default prompt.`);
      change(role, { prompt: null });
    },

    'agents.add'({ role, ...fields }) {
      const taken = ['defaults', ...roleNames(settings.current)];
      if (taken.some((name) => name.toLowerCase() === role.toLowerCase()))
        throw new SkepError('refused', `The name "${role}" is taken. Pick another.`);
      change(role, fields);
      // One of the same name may have been paused, and then taken out of the file.
      setPaused(role, false);
      note('added', `Added the role ${role}.`);
    },

    'agents.remove'({ role }) {
      requireRole(settings.current, role);
      if (isBuiltInRole(role)) throw new SkepError('refused', `${role} is built in. Pause it instead.`);
      const isLive = and(inArray(runs.state, LIVE_STATES), eq(runs.role, role));
      if (db.select({ id: runs.id }).from(runs).where(isLive).get())
        throw new SkepError('refused', `${role} has live runs. Stop them first.`);
      settings.edit((document) => setSetting(document, ['agents', role], null));
      setPaused(role, false);
      note('removed', `Removed the role ${role}.`);
    },
  };
}
