import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { installCodeServer } from './codeServerInstall';
import type { Profile } from './profile';
import type { ChatHarness } from './releases';
import { until } from './until';

export interface CodeServer {
  /** The address that opens this folder or workspace file, or an empty window. */
  urlOf(target?: string): string;
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

/** Serves the profile on a free loopback port, with the package installed. */
export async function startCodeServer(
  profile: Profile,
  vsix: string,
  flags: string[],
  harness: ChatHarness = 'Local',
): Promise<CodeServer> {
  const [program, ...base] = [...installCodeServer(harness), ...profile.flags];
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
