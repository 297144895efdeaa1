import { countBy, uniq } from 'es-toolkit';
import prettyMs from 'pretty-ms';
import { LEVELS, rightOf, roleData, type Mode } from '../contract/levels.ts';
import type { Role, Settings } from '../contract/settings.ts';
import { lanesAt, queueCadence, surveyCadence } from '../policy/cadence.ts';

function levelsInUse({ level, repos }: Settings): number[] {
  return uniq([level, ...repos.map((repo) => repo.level ?? level)]);
}

/** The level that would let a role work unasked, or null if none is needed: it may already, here or in a pinned repository. */
export function openingLevel(settings: Settings, role: Role): number | null {
  if (roleData(role)?.duty === 'code' || levelsInUse(settings).some((level) => rightOf(role, level)))
    return null;
  return LEVELS.find((level) => rightOf(role, level)) ?? null;
}

function queueWords(settings: Settings, role: Role, mode: Mode): string[] {
  if (!levelsInUse(settings).some((level) => lanesAt(settings, level).includes(role))) return [];
  const cadence = queueCadence(settings, role, mode);
  if (cadence === null) return [`Takes no issues while the mode is ${mode}`];
  return [cadence === 0 ? 'Takes issues as they come' : `Takes an issue every ${prettyMs(cadence)}`];
}

function surveyWords(settings: Settings, role: Role, mode: Mode): string[] {
  const paces = settings.repos.flatMap(({ surveys, level = settings.level }) => {
    if (!surveys.includes(role) || !rightOf(role, level)) return [];
    const cadence = surveyCadence(settings, role, level, mode);
    if (cadence === null) return `but not while the mode is ${mode}`;
    return cadence === 0 ? 'after each change' : `every ${prettyMs(cadence)}`;
  });
  return Object.entries(countBy(paces, (pace) => pace)).map(
    ([pace, count]) => `Surveys ${count} ${count === 1 ? 'repository' : 'repositories'} ${pace}`,
  );
}

/** When a role works, as the settings, the level and the mode have it now. */
export function scheduleInWords(settings: Settings, role: Role, mode: Mode): string {
  const data = roleData(role);
  if (data?.duty === 'code') return 'Always';
  const unasked = [...queueWords(settings, role, mode), ...surveyWords(settings, role, mode)];
  if (unasked.length > 0) return unasked.join('. ');
  if (data?.surveyHours && !openingLevel(settings, role)) return 'On request. Its survey is not switched on';
  return data?.duty === 'queue' && !data.surveyHours ? 'Only on request, for now' : 'On request';
}
