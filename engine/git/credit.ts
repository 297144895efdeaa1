import type { Mirror } from './mirror.ts';

const MOST_LINES = 50;
const CREDIT = /^(?:Co-authored-by|Signed-off-by): [^\p{Cc}<>]{1,100} <[^\p{Cc}<> ]{1,200}>$/iu;

/** The lines of a text that name an author or a sign-off, each once. */
export function creditLines(text: string): string[] {
  return [...new Set(text.split(/\r?\n/).filter((line) => CREDIT.test(line)))].slice(0, MOST_LINES);
}

/** Who wrote and signed off these commits, as trailers that a squashed commit can carry. */
export async function creditFor(mirror: Mirror, baseSha: string, headSha: string): Promise<string[]> {
  const format = '--format=Co-authored-by: %an <%ae>%n%(trailers:only,unfold)';
  const { stdout } = await mirror.read(['log', '--reverse', '--no-merges', format, `${baseSha}..${headSha}`]);
  return creditLines(stdout);
}
