import { existsSync } from 'node:fs';
import { cp, mkdtemp, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import { PRACTICE_BACKEND } from '../contract/settings.ts';
import { git } from '../git/runner.ts';
import { outcomeOf, submit } from '../ledger/intents.ts';
import { findRepo, repoNamed } from '../ledger/lookup.ts';
import { intents } from '../store/tables/intents.ts';
import { saveRepo } from './repo-settings.ts';
import { localAddress } from './resolve-source.ts';
import type { Services } from '../services/services.ts';

const sampleSchema = z.object({
  verify: z.string(),
  issues: z.array(z.object({ title: z.string(), body: z.string() })),
});

async function copyProject(source: string, destination: string): Promise<void> {
  // Built aside, so that an interruption leaves no half of a repository.
  const draft = await mkdtemp(`${destination}-`);
  await cp(source, draft, { recursive: true });
  const config = { 'user.name': 'Skep', 'user.email': 'skep@localhost' };
  await git(draft, ['init', '--initial-branch=main']);
  await git(draft, ['add', '--all']);
  await git(draft, ['commit', '--message', 'Add the sample project'], { config });
  await rename(draft, destination);
}

/** Adds the sample and its issues. Asking again adds only what is missing. */
export async function createSample({ ledger, home, installation, backends }: Services): Promise<string> {
  const source = join(installation.resources, 'sample');
  const { verify, issues } = sampleSchema.parse(
    JSON.parse(await readFile(join(source, 'sample.json'), 'utf8')),
  );
  if (!existsSync(home.sample)) await copyProject(join(source, 'project'), home.sample);

  const agent = await backends.get(backends.assign('scanner').id).status();
  const address = localAddress(ledger, home.sample, 'skep/sample');
  if (!findRepo(ledger, address.repo.name)) {
    saveRepo(ledger, address, { verify, backend: agent.state === 'ready' ? undefined : PRACTICE_BACKEND });
  }
  const repo = repoNamed(ledger, address.repo.name);
  const asked = ledger.db.select().from(intents).where(eq(intents.repoId, repo.id)).all();
  const filed = asked.flatMap(({ write, state }) =>
    write.kind === 'open-issue' && state !== 'failed' ? write.title : [],
  );
  const ask = { actor: 'owner', authority: 'owner', repoId: repo.id, itemId: null, runId: null } as const;
  const missing = issues.filter(({ title }) => !filed.includes(title));
  await Promise.all(
    missing.map((issue) =>
      outcomeOf(ledger, submit(ledger, { ...ask, write: { kind: 'open-issue', ...issue } })),
    ),
  );
  return repo.name;
}
