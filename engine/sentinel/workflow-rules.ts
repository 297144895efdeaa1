import {
  findSigns,
  isUnread,
  countLines,
  type ChangedFile,
  type Finding,
  type Line,
  type Signs,
} from './changed-file.ts';
import { isWorkflow } from './paths.ts';

const RIGHTS: Signs = [
  [
    'It gives a workflow a write permission.',
    /\bwrite-all\b|[\w"'] ?: ?(&\S{1,40} )?["']?write["']? ?($|[,}#])|^ ?write$/,
  ],
  [
    "It adds a trigger that runs with secrets for a stranger's pull request.",
    /\b(pull_request_target|workflow_run)\b(?!\.)/,
  ],
  ['It hands every secret to another workflow.', /\bsecrets["']? ?: ?["']?inherit\b/],
];

const SECRET = String.raw`(\bsecrets ?[.[]|\$\{?(env:)?\w{0,40}(token|secret|password|api_?key|private_key)|\bgithub\.token\b)`;
/** Ways to hand a secret to the program or the file that is meant to have it. */
const HANDED_ON = String.raw`(?!.{0,300}(--password-stdin|--with-token|>>? ?\S{0,60}(\.npmrc|github_env)))`;
const EXPOSURES: Signs = [
  [
    'It prints a secret.',
    new RegExp(
      String.raw`\b(echo|printf|print|write-host|write-output|console\.log)\b(?! ["']?::add-mask)${HANDED_ON}.{0,300}${SECRET}`,
      'i',
    ),
  ],
  [
    'It encodes a secret.',
    new RegExp(
      String.raw`${SECRET}.{0,300}\| ?(base64|base32|xxd|od|rev|openssl)\b|\b(base64|xxd)\b.{0,40}<<<.{0,40}${SECRET}`,
      'i',
    ),
  ],
  [
    'It sends a secret over the network.',
    new RegExp(String.raw`\b(curl|wget|nc|ncat|invoke-webrequest|invoke-restmethod)\b.{0,500}${SECRET}`, 'i'),
  ],
  [
    'It dumps the environment or every secret.',
    /\btojson ?\( ?secrets ?\)|(^|run:|[-;&|(]) ?["']?(printenv\b|(env|set|export -p)["']? ?($|[|>;)]))|\/proc\/\w{1,10}\/environ|\bCI_DEBUG_TRACE\b/i,
  ],
];

const IGNORED_FAILURE: Signs = [
  [
    'It lets a step fail without failing the check.',
    /\b(continue-?on-?error|allow_failures?|soft_fail)["']? ?:(?! ?["']?false\b)|\bfailure: ?ignore\b|\|\| ?(true\b|:( |$)|exit 0\b)|\bset \+e\b/i,
  ],
  ['It switches a step off.', /\bif["']? ?: ?["']?(\$\{\{ ?)?false\b|--no-verify\b|--passWithNoTests\b/],
];
const GATE =
  /\b(tests?|lint|check|verify|audit|scan|coverage|typecheck|vet|clippy|pytest|jest|vitest|eslint|tsc|codeql|needs)\b/i;
const GATE_LINES = 3;

function isLive({ text }: Line): boolean {
  return !text.trimStart().startsWith('#');
}

async function signsInWorkflow(file: ChangedFile, signs: Signs): Promise<Finding[]> {
  if (!isWorkflow(file.name) || !file.after) return [];
  if (isUnread(file)) return [{ detail: 'This CI definition is too large to check.' }];
  return findSigns(file.added.filter(isLive), signs);
}

/** How many fewer such lines the file has now. */
async function lost({ added, removed }: ChangedFile, pattern: RegExp): Promise<number> {
  return (
    (await countLines(removed.filter(isLive), pattern)) - (await countLines(added.filter(isLive), pattern))
  );
}

export async function permissionEscalation(file: ChangedFile): Promise<Finding[]> {
  const findings = await signsInWorkflow(file, RIGHTS);
  if (isWorkflow(file.name) && file.after && (await lost(file, /^permissions ?:/)) > 0)
    findings.push({ detail: "It removes the limit on a workflow's permissions." });
  return findings;
}

export function secretExposure(file: ChangedFile): Promise<Finding[]> {
  return signsInWorkflow(file, EXPOSURES);
}

export async function ciGateWeakening(file: ChangedFile): Promise<Finding[]> {
  const { before, after } = file;
  if (before && isWorkflow(before.name)) {
    if (!after) return [{ detail: 'It deletes a CI definition.' }];
    if (
      placeOf(before.name) !== placeOf(after.name) &&
      !(isWorkflow(after.name) && isTopWorkflow(after.name))
    )
      return [{ detail: 'It moves a CI definition to where it may not run.' }];
  }
  const findings = await signsInWorkflow(file, IGNORED_FAILURE);
  const gates = isWorkflow(file.name) ? await lost(file, GATE) : 0;
  if (gates >= GATE_LINES) findings.push({ detail: `It removes ${gates} lines that run or require checks.` });
  return findings;
}

function placeOf(name: string): string {
  return name.replace(/\.yaml$/, '.yml');
}

/** Forges run only the YAML files that lie directly in this folder. */
function isTopWorkflow(name: string): boolean {
  return /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/.test(name);
}
