import fs from 'node:fs';
import path from 'node:path';
import { npm } from './npm.mjs';
import { projectRoot, temporaryFolder } from './project';

/** Installs a package in a folder of its own, outside the checkout, and returns its `agent-grep` command. */
export function install(spec: string, ...flags: string[]): string {
  const prefix = temporaryFolder('agent-grep-npm');
  npm(['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', '--prefer-offline', ...flags, spec], {
    cwd: prefix,
    stdio: 'pipe',
  });
  return process.platform === 'win32' ? path.join(prefix, 'agent-grep.cmd') : path.join(prefix, 'bin', 'agent-grep');
}

let installed: string | undefined;

/** The command from `npm pack` of the work tree, installed once for each process. */
export function installedPackage(): string {
  if (!installed) {
    const folder = temporaryFolder('agent-grep-pack');
    npm(['pack', '--pack-destination', folder], { cwd: projectRoot, stdio: 'pipe' });
    installed = install(path.join(folder, fs.readdirSync(folder)[0]));
  }
  return installed;
}
