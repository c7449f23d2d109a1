import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { npm } from './npm.mjs';
import { removeFolder } from './project';

/**
 * Makes `folder` hold one npm package, without its dependencies and whatever platform it is for.
 * `integrity` is the SHA-512 that a lockfile gives for it.
 */
export function unpackPackage(spec: string, folder: string, integrity?: string): void {
  removeFolder(folder);
  fs.mkdirSync(folder, { recursive: true });
  const name = npm(['pack', '--loglevel=error', spec], { cwd: folder }).trim();
  const archive = path.join(folder, name);
  if (integrity && integrity !== `sha512-${createHash('sha512').update(fs.readFileSync(archive)).digest('base64')}`) {
    throw new Error(`${spec} does not have the checksum that package-lock.json gives.`);
  }
  execFileSync('tar', ['-xzf', name, '--strip-components=1', '--no-same-owner'], { cwd: folder });
  fs.rmSync(archive);
}
