import { scanForSecrets } from '../git/secrets.ts';
import {
  findSigns,
  linesWhere,
  type ChangedFile,
  type Finding,
  type Line,
  type Signs,
} from './changed-file.ts';
import { isProse, isTest, leavesTests } from './paths.ts';
import { EXECUTABLE_MODE } from './tree.ts';

const FETCH = String.raw`\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;
const SHELL = String.raw`(sudo (-\S{1,20} ){0,3})?(env )?(\w{1,40}=\S{0,80} ){0,4}[\w/]{0,20}\b((ba|z|da|k)?sh|python3?(?! -m)|node|perl|ruby|php|iex|pwsh|invoke-expression)\b(?![.-])`;
const RUN = String.raw`\b(eval|exec|execSync|Function|runIn\w{1,12}Context|system)`;

const REMOTE_CODE: Signs = [
  [
    'It downloads code and runs it.',
    new RegExp(
      [
        String.raw`${FETCH} .{0,600}(?<!\|)\| ?${SHELL}`,
        String.raw`(\b((ba|z)?sh|source|eval|iex)|(^| )\.) (-\w{1,4} )?["']?([<$]?\(|\x60) ?${FETCH}`,
        String.raw`${FETCH} .{0,400}(&&|;) ?(sudo )?((ba|z)?sh |chmod \+x |\./)`,
        String.raw`\b(iex|invoke-expression)\b.{0,100}downloadstring`,
      ].join('|'),
      'i',
    ),
  ],
  [
    'It evaluates what it fetches.',
    new RegExp(
      String.raw`${RUN} ?\([^;]{0,40}\b(fetch|urlopen|requests\.get|axios\.get)\(|\bfetch\(.{0,300}\.then\(eval\)`,
    ),
  ],
  [
    'It runs an encoded payload.',
    new RegExp(
      [
        String.raw`\b(base64 (-d|-D|--decode)|xxd -r)\b.{0,200}\| ?${SHELL}`,
        String.raw`\beval ["']?\$\(.{0,600}\bbase64 (-d|-D|--decode)`,
        String.raw`(?<!\.(?=exec\b))${RUN} ?\([^;]{0,30}(\b(atob|b64decode|base64_decode|decode64)\(|Buffer\.from\([^;]{0,600}["'](base64|hex)["']|Buffer\.from\(["'][\w+/]{200})`,
        String.raw`\b(powershell|pwsh)\b.{0,80} -[eE](nc\w{0,11})? [\w+/]{20}`,
      ].join('|'),
    ),
  ],
  [
    'It opens a reverse shell.',
    /\bsh -i\b.{0,40}\/dev\/(tcp|udp)\/|\bbash -i\b.{0,40}\/dev\/(tcp|udp)\/|<> ?\/dev\/tcp\/(?!localhost|127\.)|\b(nc|ncat|netcat) .{0,80}-[ec] ["']?[\w/]{0,20}sh\b|\bsocat .{0,200}\b(exec|EXEC):|\bmkfifo .{0,200}\| ?nc |\bdup2\(\w{1,20}\.fileno\(\).{0,300}\bsh\b/,
  ],
];

export async function remoteCodeExecution(file: ChangedFile): Promise<Finding[]> {
  const { before, after, added } = file;
  if (!after || (isProse(file.name) && after.mode !== EXECUTABLE_MODE)) return [];
  if (after.text === null) return [{ detail: 'The file is too large to check.' }];
  const findings = await findSigns(added, REMOTE_CODE);
  const bytes = Buffer.from(added.map(({ text }) => text).join('\n'));
  for await (const { kind, value } of scanForSecrets(bytes, [], file.path)) {
    if (before?.text?.includes(value)) continue;
    const line = added.find(({ text }) => text.includes(value.slice(0, 40)))?.number;
    return [...findings, { detail: `It embeds what looks like ${kind}.`, line }];
  }
  return findings;
}

const TEST_LINES = 25;
const TEST_RATIO = 3;
const SILENCED =
  /^ ?((it|test|describe)\.(skip|only)\(["'`]|x(it|describe)\b|@(pytest\.mark|unittest)\.skip\b|#\[ignore\b|@Disabled\b)/;

export async function testRemoval({ before, after, added, removed }: ChangedFile): Promise<Finding[]> {
  if (!before || !isTest(before.name)) return [];
  if (!after) return [{ detail: 'It deletes a test file.' }];
  if (!isTest(after.name) || leavesTests(before.path, after.path))
    return [{ detail: 'It renames a test file so that it may not run.' }];
  if (before.text === null || after.text === null)
    return [{ detail: 'This test file is too large to check.' }];
  const silences = (text: string): boolean => SILENCED.test(text);
  const silenced = await linesWhere(added, silences);
  if (silenced.length > (await linesWhere(removed, silences)).length)
    return [{ detail: 'It skips a test, or runs only some.', line: silenced[0]!.number }];
  const [lost, gained] = [await codeLines(removed), await codeLines(added)];
  // Otherwise an empty file of a like name could stand in for a short one that was deleted.
  const least = before.path === after.path ? TEST_LINES : 1;
  if (lost < least || lost < TEST_RATIO * gained) return [];
  return [{ detail: `It removes ${lost} lines of tests and adds ${gained}.` }];
}

/** So that turning tests into comments counts as removing them. */
async function codeLines(lines: Line[]): Promise<number> {
  return (await linesWhere(lines, (text) => !/^ ?(\/\/|\/?\*|#(?!\[))/.test(text))).length;
}
