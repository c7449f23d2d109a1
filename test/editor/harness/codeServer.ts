import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { npm } from '../../../scripts/npm.mjs';
import { cacheFolder } from '../../../scripts/project';
import { unpackPackage } from '../../../scripts/unpack';
import type { Profile } from './profile';
import { requirePrograms } from './systemPackages';
import { until } from './until';

const codeServerVersion = '4.139.1';
/** code-server refuses any other major version of Node. */
const nodeVersion = '24.24.0';

/** Installs code-server unless the cache has it or `AGENT_GREP_CODE_SERVER` names one. Returns its command. */
export function installCodeServer(): string[] {
  if (process.env.AGENT_GREP_CODE_SERVER) return [path.resolve(process.env.AGENT_GREP_CODE_SERVER)];
  if (process.platform === 'win32') throw new Error('code-server does not run on Windows. Use desktop VS Code.');
  const nodeFolder = path.join(cacheFolder, 'node');
  const serverFolder = path.join(cacheFolder, 'code-server');
  const node = path.join(nodeFolder, 'bin/node');
  const entry = path.join(serverFolder, 'out/node/entry.js');

  installOnce(`node-${nodeVersion}`, node, () => {
    const platform = `${process.platform}-${process.arch}`;
    unpackPackage(`${platform === 'darwin-arm64' ? 'node-bin' : 'node'}-${platform}@${nodeVersion}`, nodeFolder);
  });
  installOnce(`code-server-${codeServerVersion}-node-${nodeVersion}`, entry, () => {
    // Its native modules are compiled here, against the headers of the Node that will run them.
    requirePrograms({ 'g++': 'g++', make: 'make', python3: 'python3', 'krb5-config': 'libkrb5-dev' });
    unpackPackage(`code-server@${codeServerVersion}`, serverFolder);
    const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter);
    // Its install script reads Node's version from npm's user agent, which would otherwise be that of `npm test`.
    const env = { ...process.env, PATH, npm_config_nodedir: nodeFolder, npm_config_user_agent: undefined, JOBS: 'max' };
    npm(['install', '--omit=dev', '--no-audit', '--no-fund'], {
      node,
      cwd: serverFolder,
      env,
      stdio: ['ignore', 2, 2],
    });
  });
  return [node, entry];
}

/** The stamp is written last, so an install that was interrupted starts again. */
function installOnce(name: string, product: string, install: () => void): void {
  const stamp = path.join(cacheFolder, `.done-${name}`);
  if (fs.existsSync(stamp) && fs.existsSync(product)) return;
  console.error(`Installing ${name} into ${cacheFolder}. This happens once.`);
  fs.rmSync(stamp, { force: true });
  install();
  fs.writeFileSync(stamp, '');
}

export interface CodeServer {
  /** The address that opens this folder or workspace file, or an empty window. */
  urlOf(target?: string): string;
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

/** Serves the profile on a free loopback port, with the package installed. */
export async function startCodeServer(profile: Profile, vsix: string, flags: string[]): Promise<CodeServer> {
  const [program, ...base] = [...installCodeServer(), ...profile.flags];
  const { env } = profile;
  await promisify(execFile)(program, [...base, '--install-extension', vsix], { env });

  const quiet = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  // Detached, so that it leads a process group, which all its children share and one signal ends.
  const server = spawn(program, [...base, ...quiet, ...flags], { env, detached: true, stdio: 'pipe' });
  const exited = once(server, 'exit');
  const kill = (): void => {
    process.off('exit', kill);
    try {
      process.kill(-server.pid!, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
  };
  process.prependListener('exit', kill);
  // By default a signal ends this process without running its exit handlers.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.off(signal, exitOnSignal).on(signal, exitOnSignal);

  let log = '';
  for (const output of [server.stdout, server.stderr]) output.on('data', (chunk) => (log += chunk));
  const address = await until('code-server to listen', () => {
    if (server.exitCode !== null) throw new Error(`code-server did not start:\n${log}`);
    return /HTTP server listening on (http\S+)/.exec(log)?.[1];
  });
  return {
    urlOf(target) {
      const query = target ? [target.endsWith('.code-workspace') ? 'workspace' : 'folder', target] : ['ew', 'true'];
      return `${address}?${new URLSearchParams([query as [string, string]])}`;
    },
    exited,
    async stop() {
      kill();
      await exited;
    },
  };
}

function exitOnSignal(): void {
  process.exit(130);
}
