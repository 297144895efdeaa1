import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Finding } from './secret-rules.ts';

// It is on by default, and keeps a mark for every rule on every file for as long as the process lives.
secretLintProfiler.setEnabled(false);

const RULE_PREFIX = '@secretlint/secretlint-rule-';

const config = {
  rules: rules
    // That rule obeys secretlint-disable comments, and the agent writes the comments.
    .filter((rule) => rule.meta.id !== `${RULE_PREFIX}filter-comments`)
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
} as Parameters<typeof lintSource>[0]['options']['config'];

const KINDS: Record<string, string> = {
  '1password': 'a 1Password token',
  anthropic: 'an Anthropic key',
  aws: 'an AWS key',
  basicauth: 'a password in a web address',
  'database-connection-string': 'a database password',
  github: 'a GitHub token',
  gitlab: 'a GitLab token',
  'hashicorp-vault': 'a Vault token',
  huggingface: 'a Hugging Face token',
  npm: 'an npm token',
  openai: 'an OpenAI key',
  privatekey: 'a private key',
  sendgrid: 'a SendGrid key',
};

/** Addresses that documentation and tests use: a stock password, or a host that is reserved or on this machine. */
const EXAMPLE_ADDRESS =
  /:(pass(wd|word)?|pwd?|secret|token|test|bar|changeme|<[^>]*>)\d{0,3}@|@(localhost|127\.0\.0\.1|([\w.-]+\.)?example\.(com|org|net)|[\w.-]+\.(test|example|invalid))(?![\w.-])/i;

export async function matchSecretlint(content: string, path: string): Promise<Finding[]> {
  const { messages } = await lintSource({
    // With no extension given, no rule goes looking for the file on the disk.
    source: { content, filePath: path, ext: '', contentType: 'text' },
    options: { config, noPhysicFilePath: true },
  });
  return messages.flatMap(({ ruleId, messageId, data, range }) => {
    const rule = ruleId.slice(RULE_PREFIX.length);
    // Some rules report a range that starts before the secret and ends inside it.
    const reported = Object.values(data ?? {}).filter(
      (value): value is string => typeof value === 'string' && content.includes(value),
    );
    const value = [...reported, content.slice(...range)].reduce((a, b) => (b.length > a.length ? b : a));
    const isAddress = rule === 'basicauth' || rule === 'database-connection-string';
    if (messageId === 'AWSAccountID' || (isAddress && EXAMPLE_ADDRESS.test(value))) return [];
    // These two patterns also match names, such as npm_config_… and xoxb-your-token.
    if (messageId === 'NPM_ACCESS_TOKEN' && value.lastIndexOf('_') > 'npm'.length) return [];
    if (rule === 'slack' && !/\d{6}/.test(value)) return [];
    return { kind: KINDS[rule] ?? `a ${rule[0]!.toUpperCase()}${rule.slice(1)} token`, value };
  });
}
