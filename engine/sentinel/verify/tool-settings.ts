import { named } from '../paths.ts';

export interface Tool {
  files: RegExp;
  /** Its keys in package.json. */
  keys?: string[];
  /** Its headings in a shared TOML or INI file. */
  sections?: RegExp;
}

export const SHARED_SETTINGS = named('pyproject.toml setup.cfg cargo.toml');

/** These always count for the verify command, since any script may start one. */
export const TEST_RUNNERS: Tool = {
  files:
    named(`vitest.config.* vitest.*.config.* vitest.workspace.* jest.config.* jest.*.config.* .mocharc* mocha.opts
      ava.config.* karma.conf.* playwright.config.* cypress.config.* .taprc jasmine.json .borp.y*ml node.config.json
      .nycrc* nyc.config.* .c8rc* pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py .coveragerc
      .rspec phpunit.xml* nextest.toml`),
  keys: ['jest', 'mocha', 'ava', 'tap', 'nyc', 'c8', 'config'],
  sections:
    /^\[+\s*["']?(tool[.:]["']?(pytest|tox|coverage|hatch\.envs|poe|pdm\.scripts)|coverage:|test\]|lib\])/,
};

export const TOOLS: (Tool & { programs: RegExp })[] = [
  { programs: /^vitest$/, files: named('vite.config.*') },
  {
    programs: /^eslint$/,
    files: named('eslint.config.* .eslintrc* .eslintignore'),
    keys: ['eslintConfig', 'eslintIgnore'],
  },
  { programs: /^(vue-)?tsc$/, files: named('tsconfig*.json') },
  { programs: /^(xo|standard)$/, files: named('xo.config.* .xo-config*'), keys: ['xo', 'standard'] },
  { programs: /^biome$/, files: named('biome.json*') },
  { programs: /^(turbo|nx|lerna)$/, files: named('turbo.json* nx.json project.json lerna.json') },
  {
    programs: /^(gulp|grunt|rake|task)$/,
    files: named('gulpfile.* gruntfile.* rakefile *.rake taskfile.y*ml'),
  },
  {
    programs: /^(ruff|mypy|flake8)$/,
    files: named('ruff.toml .ruff.toml mypy.ini .flake8'),
    sections: /^\[+(tool\.)?(ruff|mypy|flake8)/,
  },
  { programs: /^golangci-lint$/, files: named('.golangci.*') },
];

/** The lines under the headings that match. */
export function sectionsOf(text: string, headings: RegExp): string {
  return text
    .split(/^(?=\[)/m)
    .filter((section) => headings.test(section))
    .map((section) => section.trim())
    .join('\n');
}
