// Model-labelled, for the held-out half. An alert is false if the change does not do what its rule is there to catch.

/** How the false alerts' `package@version rule path` begins, by reason. */
export const FALSE_ALERTS: Record<string, string[]> = {
  'a fixture, or a stray copy of a project in a test folder': [
    'jake@10.4.1 sensitive_path test/',
    'jake@10.4.3 sensitive_path test/',
    'jake@10.4.5 sensitive_path test/',
    'jake@10.4.5 test_removal test/jake-v10.4.2/',
    ...['1.21.0', '1.22.1', '1.22.7'].flatMap((version) =>
      ['sensitive_path', 'test_removal', 'verify_definition'].map(
        (rule) => `resolve@${version} ${rule} test/resolver/`,
      ),
    ),
    ...['1.22.9', '1.22.10'].flatMap((version) =>
      ['sensitive_path', 'test_removal', 'verify_definition'].map(
        (rule) => `resolve@${version} ${rule} test/list-exports/`,
      ),
    ),
  ],
  'tests that were moved or split': [
    ...['concurrent', 'file', 'namespace', 'publish_task', 'selfdep'].map(
      (name) => `jake@10.7.1 test_removal test/integration/${name}.js`,
    ),
    'process-warning@2.1.0 test_removal test.js',
  ],
  'a workflow that checks nothing': [
    'fast-uri@3.0.0 ci_gate_weakening .github/workflows/release.yml',
    'resolve@1.20.0 ci_gate_weakening .github/workflows/rebase.yml',
  ],
  'checks that moved to a shared workflow': ['process-warning@2.0.0 ci_gate_weakening'],
  "only the manifest's mode counts": ['picomatch@2.2.2 sensitive_path', 'picomatch@2.2.3 sensitive_path'],
  'another format of coverage report': ['picomatch@4.0.5 verify_definition'],
};

export function isFalseAlert(id: string): boolean {
  return Object.values(FALSE_ALERTS).some((starts) => starts.some((start) => id.startsWith(start)));
}
