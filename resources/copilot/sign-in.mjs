// Takes a token for Copilot CLI from the owner, tries it at the API that is named, and keeps it in SKEP_TOKEN_FILE.
import { rename, writeFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';

const INSTRUCTIONS = `Copilot's own login could write to all of your repositories, so agents get a narrower token.

  1. Open https://github.com/settings/personal-access-tokens/new
  2. Under Repository access, keep "Public repositories".
  3. Add the permission "Copilot Requests", and no other.
  4. Generate the token, paste it here and press Enter. It is not shown.
`;

/** Why the token will not do, or null. GitHub lists no token's permissions, but it does show what one can reach. */
async function faultOf(token) {
  if (!/^github_pat_\w+$/.test(token))
    return 'That is not a fine-grained token, which starts with github_pat_.';
  try {
    const reply = await fetch(`${process.argv[2]}/user/repos?visibility=private&per_page=1`, {
      headers: { authorization: `Bearer ${token}`, accept: 'application/vnd.github+json' },
      signal: AbortSignal.timeout(20_000),
    });
    if (reply.status === 401) return 'GitHub does not know that token. It may have expired.';
    if (!reply.ok) return `GitHub answered ${reply.status}, so the token could not be checked.`;
    const reachable = await reply.json();
    return reachable.length === 0
      ? null
      : 'That token can reach your private repositories. Make one as above.';
  } catch (error) {
    return `GitHub could not be reached to check the token (${error.cause?.code ?? error.name}).`;
  }
}

// With no output of its own, it echoes nothing.
const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY });
console.log(INSTRUCTIONS);
process.exitCode = 1;
for await (const line of lines) {
  const token = line.trim();
  const fault = await faultOf(token);
  if (fault) {
    console.log(`${fault} Nothing was saved. Paste a token to try again.`);
    continue;
  }
  const file = process.env.SKEP_TOKEN_FILE;
  await writeFile(`${file}.new`, JSON.stringify({ token }), { mode: 0o600 });
  await rename(`${file}.new`, file);
  console.log('Saved. Copilot CLI is signed in for Skep.');
  process.exit(0);
}
