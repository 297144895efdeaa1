import { z } from 'zod';
import type { GiteaClient } from './client.ts';
import { isRefusal } from '../refusal.ts';
import * as reply from './replies.ts';

const WRITING = ['write', 'admin', 'owner'];

const permission = z.object({ permission: z.string(), user: reply.user });
const team = z.object({
  id: z.number(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});

/** Whether the account may push. Where this token cannot find out, it may not. */
export async function canWrite(client: GiteaClient, login: string): Promise<boolean> {
  if (!/^\w[\w.-]*$/.test(login)) return false;
  try {
    const found = await client.find(`~/collaborators/${login}/permission`, permission);
    return found !== null && WRITING.includes(found.permission);
  } catch (error) {
    // Only a repository's administrators may ask that about somebody else.
    if (!isRefusal(error, 403)) throw error;
    return canWriteByAssignees(client, login);
  }
}

/** Any reader may list who can be assigned: those who can write, and members of teams that can read pull requests. */
async function canWriteByAssignees(client: GiteaClient, login: string): Promise<boolean> {
  const assignees = await client.list('~/assignees', reply.listOf(reply.user));
  if (!assignees.some((user) => user.login.toLowerCase() === login.toLowerCase())) return false;

  const teams = await client.list('~/teams', reply.listOf(team)).catch((error: unknown) => {
    const ownedByPerson = isRefusal(error, 405);
    if (ownedByPerson) return [];
    if (isRefusal(error, 403, 404)) return null;
    throw error;
  });
  if (teams === null) return false;
  const writers = teams.filter((team) => WRITING.includes(team.units_map?.['repo.code'] ?? team.permission));
  if (writers.length === teams.length) return true;

  for (const { id } of writers) {
    try {
      await client.request('GET', `/teams/${id}/members/${login}`, reply.user);
      return true;
    } catch (error) {
      if (!isRefusal(error, 403, 404)) throw error;
    }
  }
  return false;
}
