import fs from 'node:fs';
import path from 'node:path';
import { requirePrograms } from '../editor/systemPackages';
import { installOnce } from '../installOnce';
import { npm } from '../npm.mjs';
import { cacheFolder } from '../project';
import { clients, type ClientName } from './clients';

/** Installs a client's pinned release unless the cache has it, and returns its program. Nothing of it is run. */
export function installClient(name: ClientName): string {
  if (process.platform !== 'linux') throw new Error('The clients are run only on Linux, in a network namespace.');
  requirePrograms({ unshare: 'util-linux', setpriv: 'util-linux', ip: 'iproute2', git: 'git' });

  const { npmPackage, version, program } = clients[name];
  const folder = path.join(cacheFolder, 'clients', `${name}-${version}`);
  const file = path.join(folder, 'node_modules', program);
  installOnce(`${name}-${version}`, file, () => {
    fs.mkdirSync(folder, { recursive: true });
    // An install script could start the client, outside the namespace.
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    npm(['install', '--prefix', folder, ...flags, `${npmPackage}@${version}`], { stdio: ['ignore', 2, 2] });
  });
  return file;
}
