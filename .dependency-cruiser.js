// Imports point down this list. Every file in engine/ has to be in one layer.
const LAYERS = {
  hosts: ['cli/', 'engine.ts'],
  subjects: [
    'runs/',
    'governor/',
    'items/',
    'activity/',
    'repos/',
    'sync/',
    'tools/',
    'inbox/',
    'notices/',
    'overview/',
    'projects/',
    'health/',
    'accounts/',
    'agents/',
    'search/',
    'logs/',
    'audit/',
    'cost/',
    'review/',
    'merge/',
    'approvals/',
    'decide/',
    'delivery/',
  ],
  services: ['services/'],
  adapters: [
    'forge/',
    'outbox/',
    'git/',
    'sentinel/',
    'backends/',
    'terminal/',
    'sandbox/',
    'workspaces/',
    'remotes/',
    'credentials/',
  ],
  views: ['views/'],
  ledger: ['ledger/'],
  policy: ['policy/'],
  base: ['store/', 'config/', 'contract/', 'host.ts'],
};

const inEngine = (parts) => `^engine/(${parts.map((part) => part.replace('.', '\\.')).join('|')})`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layers = Object.entries(LAYERS);
const anyLayer = inEngine(Object.values(LAYERS).flat());
const ELECTRON = '^(node_modules/)?electron($|/)';
const CONTRACT = '^engine/contract/';

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved-imports', {}, { couldNotResolve: true }),
    {
      name: 'engine-file-in-no-layer',
      comment: 'Add its folder to LAYERS in .dependency-cruiser.js.',
      severity: 'error',
      // Every module has fewer dependents than this, so the rule holds whether or not it is imported.
      module: { path: '^engine/', pathNot: anyLayer, numberOfDependentsLessThan: 100 },
      from: {},
    },
    ...layers.slice(1).map(([name, parts], index) => {
      const above = layers.slice(0, index + 1).flatMap(([, higher]) => higher);
      return forbid(`${name}-may-not-import-upwards`, { path: inEngine(parts) }, { path: inEngine(above) });
    }),
    forbid(
      'subjects-meet-through-rows-and-events',
      { path: inEngine(LAYERS.subjects) },
      { path: inEngine(LAYERS.subjects), pathNot: '^engine/$1' },
    ),
    forbid(
      'policy-is-pure',
      { path: '^engine/policy/' },
      { pathNot: ['^engine/policy/', CONTRACT, '^node_modules/picomatch/'] },
    ),
    forbid('contract-runs-in-a-page', { path: CONTRACT }, { pathNot: [CONTRACT, '^node_modules/'] }),
    forbid('engine-never-imports-electron', { path: '^engine/' }, { path: ELECTRON }),
    forbid('engine-stands-alone', { path: '^engine/' }, { path: '^(main|preload|renderer|bin|build|test)/' }),
    forbid(
      'main-imports-no-page-code',
      { path: '^main/' },
      { path: '^(renderer/|preload/(?!channels\\.ts))' },
    ),
    forbid(
      'preload-imports-only-the-contract',
      { path: '^preload/' },
      { pathNot: ['^preload/', CONTRACT, ELECTRON] },
    ),
    forbid(
      'renderer-imports-only-the-contract',
      { path: '^renderer/' },
      { pathNot: ['^renderer/', CONTRACT, '^node_modules/', '^(resources|docs)/'] },
    ),
    forbid('renderer-never-imports-electron', { path: '^renderer/' }, { path: ELECTRON }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    // Types count: a layer that names a higher one's types depends on it.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.base.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
