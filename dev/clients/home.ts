import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { ToolCall } from '../editor/model';
import { folderWith, write, type Files } from '../files';
import { projectRoot } from '../project';
import { clients, type ClientName } from './clients';
import type { Job, Outcome } from './inNamespace';
import { installClient } from './install';

export type { Outcome };

/** A scratch user who has these clients. The clients call out by default, so this is the only way to start one. */
export class ScratchHome {
  readonly folder: string;
  private readonly bin: string;
  private readonly env: Record<string, string>;

  /** `files` are written into the home folder. `variables` name paths in it. */
  constructor(names: ClientName[], files: Files = {}, variables: Record<string, string> = {}) {
    this.folder = folderWith(files, 'home');
    const beside = path.dirname(this.folder);
    this.bin = path.join(beside, 'bin');
    this.env = {
      HOME: this.folder,
      TMPDIR: path.join(beside, 'tmp'),
      // Not this user's PATH, which may have clients of its own.
      PATH: [this.bin, '/usr/bin', '/bin'].join(path.delimiter),
    };
    write(beside, { tmp: { folder: true }, 'bin/node': { link: process.execPath } });
    for (const name of names) {
      write(this.bin, { [name]: { link: installClient(name) } });
      Object.assign(this.env, clients[name].quiet);
    }
    for (const [variable, name] of Object.entries(variables)) this.env[variable] = path.join(this.folder, name);
  }

  /** Runs a command that may start a client, with no terminal. */
  run(...command: string[]): Promise<Outcome> {
    return isolated({ command, cwd: this.folder, env: this.env });
  }

  /** Runs one prompt, to which the model replies with these calls. Fails unless the client ends well, with all made. */
  async session(client: ClientName, cwd: string, calls: ToolCall[], args: string[] = []): Promise<Outcome> {
    write(cwd, clients[client].projectFiles ?? {});
    const command = [path.join(this.bin, client), ...args];
    const outcome = await isolated({ command, cwd, env: this.env, session: { client, calls } });
    const { status, results, output } = outcome;
    if (status === 0 && results.length === calls.length) return outcome;
    throw new Error(`${client} ended with ${status} after ${results.length} of ${calls.length} calls:\n${output}`);
  }
}

/** Runs a job in a network namespace that has only loopback, and a process namespace that ends with it. */
async function isolated(job: Job): Promise<Outcome> {
  // Another user needs capabilities to raise the interface, and gives them up before the job.
  const asUser = process.getuid?.() === 0 ? [] : ['--map-current-user', '--keep-caps'];
  const namespaces = [...asUser, '--net', '--pid', '--mount-proc', '--kill-child'];
  const enter =
    'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec setpriv --ambient-caps -all --inh-caps -all "$@"';
  const first = [process.execPath, '--import', 'tsx', path.join(__dirname, 'inNamespace.ts')];
  const running = promisify(execFile)('unshare', [...namespaces, 'sh', '-c', enter, 'enter', ...first], {
    cwd: projectRoot,
    env: { PATH: process.env.PATH },
    maxBuffer: Infinity,
  });
  // If the namespaces are refused, the exit says why.
  running.child.stdin!.on('error', () => {}).end(JSON.stringify(job));
  return JSON.parse((await running).stdout) as Outcome;
}
