import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { plant, scratchFolder, serve } from '../../support/processes.ts';

function archive(command: (file: string, tops: string[]) => string[], files: Record<string, string>) {
  const cwd = scratchFolder();
  for (const [path, text] of Object.entries(files)) plant(join(cwd, path), text);
  const tops = [...new Set(Object.keys(files).map((path) => path.split('/')[0]!))];
  const [program, ...args] = command('archive', tops);
  execFileSync(program!, args, { cwd, env: { ...process.env, COPYFILE_DISABLE: '1' } });
  return readFileSync(join(cwd, 'archive'));
}

const tar = (file: string, tops: string[]) => ['tar', 'czf', file, ...tops];
const zip = (file: string, tops: string[]) => ['python3', '-m', 'zipfile', '-c', file, ...tops];
const hash = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes);

type Pages = Record<string, string | Buffer>;

/** For each package manager, the pages of a registry with one package, `wanted`, that knows the number 42. */
export const PAGES = {
  npm(url: string): Pages {
    const manifest = { name: 'wanted', version: '1.0.0' };
    const bytes = archive(tar, {
      'package/package.json': JSON.stringify(manifest),
      'package/index.js': 'module.exports = 42;',
    });
    const dist = {
      tarball: `${url}/files/w.tgz`,
      integrity: `sha512-${hash('sha512', bytes).digest('base64')}`,
    };
    return {
      '/wanted': JSON.stringify({ name: 'wanted', versions: { '1.0.0': { ...manifest, dist } } }),
      '/files/w.tgz': bytes,
    };
  },
  pip(): Pages {
    const wheel = '/files/wanted-1.0-py3-none-any.whl';
    return {
      '/simple/wanted/': `<!DOCTYPE html><a href="${wheel}">wanted</a>`,
      [wheel]: archive(zip, {
        'wanted.py': 'ANSWER = 42\n',
        'wanted-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: wanted\nVersion: 1.0\n',
        'wanted-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
        'wanted-1.0.dist-info/RECORD': '',
      }),
    };
  },
  cargo(url: string): Pages {
    const bytes = archive(tar, {
      'wanted-1.0.0/Cargo.toml': '[package]\nname = "wanted"\nversion = "1.0.0"\nedition = "2021"\n',
      'wanted-1.0.0/src/lib.rs': 'pub const ANSWER: &str = "42";\n',
    });
    const cksum = hash('sha256', bytes).digest('hex');
    return {
      '/config.json': JSON.stringify({ dl: `${url}/files` }),
      '/wa/nt/wanted': JSON.stringify({ name: 'wanted', vers: '1.0.0', deps: [], features: {}, cksum }),
      '/files/wanted/1.0.0/download': bytes,
    };
  },
};

export async function packageRegistry(pagesAt: (url: string) => Pages) {
  const seen = { downloads: 0, logins: 0 };
  const port = await serve(({ url = '', headers }, reply) => {
    const page = pages[url];
    if (url.startsWith('/files/')) seen.downloads += 1;
    if (headers.authorization) seen.logins += 1;
    reply
      .writeHead(page ? 200 : 404, {
        date: new Date().toUTCString(),
        'cache-control': 'max-age=86400, immutable',
        'content-type': url.startsWith('/simple') ? 'text/html' : 'application/octet-stream',
      })
      .end(page);
  });
  const host = `127.0.0.1:${port}`;
  const pages = pagesAt(`http://${host}`);
  return { host, seen };
}
