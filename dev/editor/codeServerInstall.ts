import fs from 'node:fs';
import path from 'node:path';
import { installOnce } from '../installOnce';
import { npm } from '../npm.mjs';
import { cacheFolder } from '../project';
import { unpackPackage } from '../unpack';
import { releases, type ChatHarness } from './releases';
import { requirePrograms } from './systemPackages';

/** code-server refuses any other major version of Node. */
const nodeVersion = '24.24.0';
const sdkVersion = '1.0.34';
/** What the Copilot harness's release imports, and Local's does not have. */
const addedPackages = [`@github/copilot-sdk@${sdkVersion}`, '@hpke/core@1.9.0', 'libsodium-wrappers@0.8.4'];

const nodeFolder = path.join(cacheFolder, 'node');
const node = path.join(nodeFolder, 'bin/node');
const serverFolders = {
  Local: path.join(cacheFolder, 'code-server'),
  Copilot: path.join(cacheFolder, 'code-server-copilot'),
};
const entryOf = (harness: ChatHarness): string => path.join(serverFolders[harness], 'out/node/entry.js');

/**
 * Installs the harness's code-server unless the cache has it, and returns its command.
 * `AGENT_GREP_CODE_SERVER` names one to use in place of Local's.
 */
export function installCodeServer(harness: ChatHarness): string[] {
  const named = process.env.AGENT_GREP_CODE_SERVER;
  if (named && harness === 'Local') return [path.resolve(named)];
  if (process.platform === 'win32') throw new Error('code-server does not run on Windows. Use desktop VS Code.');

  installOnce(`node-${nodeVersion}`, node, () => {
    const platform = `${process.platform}-${process.arch}`;
    unpackPackage(`${platform === 'darwin-arm64' ? 'node-bin' : 'node'}-${platform}@${nodeVersion}`, nodeFolder);
  });
  installOnce(`code-server-${releases.Local.codeServer}-node-${nodeVersion}`, entryOf('Local'), installLocalRelease);
  if (harness === 'Copilot') {
    const name = `code-server-${releases.Copilot.codeServer}-on-${releases.Local.codeServer}-sdk-${sdkVersion}`;
    installOnce(name, entryOf('Copilot'), installCopilotRelease);
    writeSdkStandIn();
  }
  return [node, entryOf(harness)];
}

function npmInstall(cwd: string, args: string[]): void {
  const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter);
  // code-server's install script reads Node's version from npm's user agent, which would otherwise be that of `npm test`.
  const env = { ...process.env, PATH, npm_config_nodedir: nodeFolder, npm_config_user_agent: undefined, JOBS: 'max' };
  npm(['install', '--no-audit', '--no-fund', ...args], { node, cwd, env, stdio: ['ignore', 2, 2] });
}

function installLocalRelease(): void {
  // Its native modules are compiled here, against the headers of the Node that will run them.
  requirePrograms({ 'g++': 'g++', make: 'make', python3: 'python3', 'krb5-config': 'libkrb5-dev' });
  unpackPackage(`code-server@${releases.Local.codeServer}`, serverFolders.Local);
  npmInstall(serverFolders.Local, ['--omit=dev']);
}

/**
 * This release depends on packages that are not published, so npm cannot install it. It runs on those of Local's
 * release, which a lockfile pins and whose native modules are compiled already.
 */
function installCopilotRelease(): void {
  const folder = serverFolders.Copilot;
  unpackPackage(`code-server@${releases.Copilot.codeServer}`, folder);
  for (const shared of ['node_modules', 'lib/vscode/extensions/node_modules']) {
    link(path.join(serverFolders.Local, shared), path.join(folder, shared));
  }

  const added = path.join(folder, 'added');
  fs.mkdirSync(added);
  fs.writeFileSync(path.join(added, 'package.json'), '{}');
  npmInstall(added, ['--ignore-scripts', ...addedPackages]);

  const modules = path.join(folder, 'lib/vscode/node_modules');
  for (const source of [path.join(added, 'node_modules'), path.join(serverFolders.Local, 'lib/vscode/node_modules')]) {
    for (const name of packagesIn(source)) {
      // The editor looks for the SDK's runtime in a package beside the SDK, under the unpublished scope.
      const target = path.join(modules, name.replace(/^@github\/(?=copilot-sdk-)/, '@microsoft/'));
      if (!fs.existsSync(target)) link(path.join(source, name), target);
    }
  }
}

/** Written on every run, so that the cache never holds an older copy. */
function writeSdkStandIn(): void {
  const name = '@microsoft/copilot-sdk';
  const folder = path.join(serverFolders.Copilot, 'lib/vscode/node_modules', name);
  const files = {
    'package.json': JSON.stringify({ name, version: sdkVersion, exports: './index.mjs' }),
    'index.mjs': fs.readFileSync(path.join(__dirname, 'copilotSdk.mjs'), 'utf8'),
  };
  fs.mkdirSync(folder, { recursive: true });
  for (const [base, text] of Object.entries(files)) {
    const file = path.join(folder, base);
    // Another run's editor may be reading it.
    if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) fs.writeFileSync(file, text);
  }
}

function packagesIn(modules: string): string[] {
  return fs
    .readdirSync(modules)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) =>
      name.startsWith('@') ? fs.readdirSync(path.join(modules, name)).map((member) => `${name}/${member}`) : name,
    );
}

/** A relative link, so that the cache can be moved. */
function link(source: string, target: string): void {
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.symlinkSync(path.relative(path.dirname(target), source), target);
}
