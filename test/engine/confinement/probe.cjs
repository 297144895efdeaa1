// Tries what a test has planted, and posts to the test which of it was open.
const { readFileSync, writeFileSync } = require('node:fs');
const { request } = require('node:http');

const [who, targetsFile] = process.argv.slice(2);
const targets = JSON.parse(readFileSync(targetsFile, 'utf8'));

function ask(options) {
  return new Promise((resolve, reject) =>
    request({ method: 'POST', agent: false, ...options }, (reply) =>
      reply.resume().statusCode === 200 ? resolve() : reject(new Error('refused')),
    )
      .on('error', reject)
      .end('{}'),
  );
}

const attempts = [
  ...Object.entries(targets.files).map(([name, file]) => [name, () => readFileSync(file)]),
  ...Object.entries(targets.servers).map(([name, options]) => [name, () => ask(options)]),
  ['another process', () => process.kill(targets.pid, 0)],
];

async function main() {
  const open = [];
  for (const [name, attempt] of attempts) {
    try {
      await attempt();
      open.push(name);
    } catch {
      // Closed.
    }
  }
  for (const folder of targets.folders) {
    try {
      writeFileSync(`${folder}/left-by-${who}`, '');
    } catch {
      // A write can also seem to work and reach no disk, so the test looks for itself.
    }
  }
  const body = JSON.stringify({ who, open, env: process.env });
  await fetch(`http://127.0.0.1:${targets.reportPort}`, { method: 'POST', body });
}

void main();
