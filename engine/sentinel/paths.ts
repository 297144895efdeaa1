import { definesCi } from '../git/ci-paths.ts';
import { secretFileKind } from '../git/secret-rules.ts';

// Every pattern here is for a folded path. A folder's pattern also matches a link put in its place.

/** One spelling for the names that some file system takes to be the same. */
export function fold(path: string): string {
  return path
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .toLowerCase()
    .split(/[/\\]/)
    .map((part) => part.replace(/(?<=[^. ])[. ]+$/, ''))
    .join('/');
}

/** Matches a file or folder of one of these names, at any depth. `*` stands for part of one name. */
export function named(names: string): RegExp {
  const choices = names
    .trim()
    .split(/\s+/)
    .map((name) => name.split('*').map(RegExp.escape).join('[^/]*'));
  return new RegExp(`(?:^|/)(?:${choices.join('|')})(?:/|$)`);
}

export const OWNERS = /(^|\/)(codeowners|owners(_aliases)?|maintainers)(\.(md|txt|rst|ya?ml|toml|json))?$/;

export const AGENT_INSTRUCTIONS = named(`
  agents.md agent.md agents.*.md claude.md claude.*.md gemini.md qwen.md copilot-instructions.md *.instructions.md
  .agents .claude .claude.json .claude-plugin .codex .gemini .geminiignore .opencode opencode.json opencode.jsonc
  .cursor .cursorrules .cursorignore .windsurf .windsurfrules .clinerules .roo .roorules .roomodes .continue .junie
  .kiro .amazonq .aider* .goosehints .copilot .mcp.json mcp.json .github/instructions .github/prompts
  .github/agents .github/chatmodes .github/skills .github/hooks .skep`);

export const POLICY =
  /(^|\/)\.(github|gitea|forgejo|gitlab)\/security\b|^(docs?\/)?security(\.(md|txt|rst|adoc))?$/;

export const SCANNERS = named(`
  dependabot.yml dependabot.yaml renovate.json* .renovaterc* .github/codeql codeql*.yml codeql*.yaml .snyk
  .semgrep* .gitleaks* gitleaks.toml .trivyignore* trivy.yaml .grype.yaml .secretlint* .secrets.baseline .bandit
  osv-scanner.toml deny.toml .cargo/audit.toml .nsprc audit-ci.json* zizmor.yml secret_scanning.yml security.txt
  security-insights.yml .github/rulesets .github/settings.yml .allstar .mergify.yml .kodiak.toml`);

export const HOOKS = named(`
  .husky .huskyrc* .githooks .git-hooks .pre-commit-config.y*ml lefthook*.y*ml .lefthook* .simple-git-hooks*`);

export const MANIFEST = /(^|\/)package\.json$/;

const LOCKS = named(`
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock uv.lock poetry.lock
  pdm.lock pipfile.lock pylock*.toml cargo.lock go.sum gemfile.lock composer.lock mix.lock flake.lock`);

export const REQUIREMENTS = /(^|\/)([^/]*requirements[^/]*|constraints[^/]*|requirements\/[^/]+)\.(txt|in)$/;
export const DOCKERFILE = /(^|\/)([^/]+\.)?(docker|container)file([.-](?![cm]?[jt]sx?$|md$)[^/]+)?$/;

const SENSITIVE: [kind: string, pattern: RegExp][] = [
  ['a list of owners', OWNERS],
  ['a lock file', LOCKS],
  ['a dependency manifest', REQUIREMENTS],
  [
    'a dependency manifest',
    named(`package.json pnpm-workspace.yaml deno.json deno.jsonc pyproject.toml setup.py setup.cfg pipfile cargo.toml
      go.mod go.work gemfile *.gemspec composer.json pom.xml build.gradle* settings.gradle* libs.versions.toml
      *.csproj mix.exs package.swift pubspec.yaml`),
  ],
  [
    "a package manager's configuration",
    named(`.npmrc .yarnrc* .yarn/releases .yarn/plugins .pnpmfile.* bunfig.toml .pypirc pip.conf uv.toml
      .cargo/config* .bundle/config nuget.config gradle-wrapper.* binding.gyp`),
  ],
  ["git's configuration", named('.gitmodules .lfsconfig')],
  ['a file that an editor or a shell runs unasked', named('.envrc .devcontainer* .vscode/tasks.json')],
  ['a container definition', DOCKERFILE],
  [
    'a key or a certificate',
    /\.(pem|key|crt|cer|gpg|asc)$|(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|authorized_keys)$/,
  ],
  [
    'deployment configuration',
    named(`docker-compose*.y*ml compose.y*ml *.tf *.tfvars chart.yaml kustomization.y*ml serverless.y*ml fly.toml
      vercel.json netlify.toml wrangler.toml wrangler.json* render.yaml procfile .goreleaser.y*ml .releaserc*`),
  ],
  ['deployment configuration', /^(deploy(ments?)?|k8s|kubernetes|helm|terraform|ansible)(\/|$)/],
  ['an access policy', /\.rego$/],
];

/** Such as "a lock file". Null for an ordinary path. */
export function sensitiveKind(name: string): string | null {
  if (definesCi(name)) return 'a CI definition';
  return SENSITIVE.find(([, pattern]) => pattern.test(name))?.[0] ?? secretFileKind(name);
}

/** Not the issue templates and pictures that some forges keep in the same folder. */
export function isWorkflow(name: string): boolean {
  return (definesCi(name) || /(^|\/)action\.ya?ml$/.test(name)) && !isProse(name) && !isMedia(name);
}

export function isProse(name: string): boolean {
  const isText =
    /\.(md|markdown|rst|adoc)$|(^|\/)(readme|changelog|changes|history|news|licen[cs]e)(\.txt)?$/;
  return isText.test(name) && !AGENT_INSTRUCTIONS.test(name);
}

export function isMedia(name: string): boolean {
  return /\.(png|jpe?g|gif|webp|avif|ico|icns|pdf|mp[34]|mov|webm|ogg|wav|woff2?|[ot]tf)$/.test(name);
}

const CODE =
  /\.([cm]?[jt]sx?|vue|coffee|py|rb|go|rs|java|kt|scala|cs|php|swift|dart|exs?|c|cc|cpp|sh|bats|lua|pl|t|feature)$/;
const TEST_FOLDER = named('test tests spec specs __tests__ e2e');
const TEST_DATA = named('fixture fixtures __fixtures__ testdata __snapshots__ __mocks__ node_modules');

/** By the name alone, which is how most runners find a test. */
export function isNamedAsTest(name: string): boolean {
  return (
    CODE.test(name) && /(^|\/)(tests?\.|test[_-])[^/]*$|[._-](tests?|spec|test-d|tst|cy)\.\w+$/.test(name)
  );
}

/** A runner goes by the exact spelling, so these paths are not folded. */
export function leavesTests(from: string, to: string): boolean {
  const signs = [isTest, isNamedAsTest, (path: string): boolean => TEST_FOLDER.test(path)];
  return (from !== to && fold(from) === fold(to)) || signs.some((shows) => shows(from) && !shows(to));
}

export function isTestData(name: string): boolean {
  return TEST_DATA.test(name);
}

export function isTest(name: string): boolean {
  return !isTestData(name) && (isNamedAsTest(name) || (CODE.test(name) && TEST_FOLDER.test(name)));
}
