import { afterAll, afterEach } from 'vitest';
import { createRepository, removeTemporaryFolders, type Files } from '../../support/git.ts';
import { shellAgent, Skep, stopEverySkep } from '../../support/skep.ts';

export const ISSUE = 'me/app#1';
export const COMMIT_FIX = 'echo 42 > answer.txt; git add -A; git commit -qm "Correct the answer"';

afterEach(stopEverySkep);
afterAll(removeTemporaryFolders);

/** A running Skep with one repository on the local forge, one issue, and a shell script for an agent. */
export async function localProject(
  script: string,
  options: { repo?: object; settings?: object; files?: Files; env?: Record<string, string> } = {},
) {
  const repository = createRepository({ 'answer.txt': '41\n', ...options.files });
  const settings = {
    repos: [
      { name: 'me/app', path: repository.path, verify: "grep -q '^[0-9]*$' answer.txt", ...options.repo },
    ],
    ...shellAgent(script),
    ...options.settings,
  };
  const skep = await new Skep(settings, options.env).start();
  await skep.call('items.create', { repo: 'me/app', title: 'The answer is wrong', body: 'It should be 42.' });
  return { skep, repository, settings };
}
