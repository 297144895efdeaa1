import { stripVTControlCharacters } from 'node:util';

/** A runner sums up at the end of its output. */
const TAIL = 4_000;

/** The closing lines of Vitest, Jest, pytest, Cargo, Go, Mocha, node:test, unittest, RSpec and Maven. */
const SUMMARY =
  /^\s*(Tests:?\s+\d+ .*|=*\s*\d+ (passed|failed|errors?)\b.* in [\d.]+s.*|test result: .*|(ok|FAIL)\s+\S+\s+([\d.]+s|\(cached\)|\[.*).*|\d+ (passing|failing)\b.*|[#ℹ] fail \d+|OK( \(.*\))?|FAILED \(.*\)|\d+ examples?, \d+ failures?.*|(\[\w+\] )?Tests run: .*)\s*$/gm;
const FAILURE = /\b[1-9]\d* (failed|failing|errors?|failures?)\b|^\s*FAIL|(fail|Failures:|Errors:) [1-9]/;

/** Null if the output ends in no summary that Skep knows. */
export function testSummary(output: string): 'passed' | 'failed' | null {
  const text = stripVTControlCharacters(output.slice(-TAIL));
  const lines = [...text.matchAll(SUMMARY)].map(([line]) => line.trim());
  // Many things print a bare OK; only unittest counts its tests first.
  const summaries = lines.filter((line) => !line.startsWith('OK') || /^Ran \d+ tests? in /m.test(text));
  if (summaries.length === 0) return null;
  return summaries.some((line) => FAILURE.test(line)) ? 'failed' : 'passed';
}
