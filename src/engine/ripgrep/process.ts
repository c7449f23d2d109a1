import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import pLimit from 'p-limit';
import { attempt } from '../../files/realPath';
import { GrepError, systemCode } from '../../core/errors';
import { killTree } from '../../core/killTree';
import { LIMITS } from '../../core/limits';
import { quote } from '../../core/wording';

/** The bundled ripgrep cannot run here, so the fallback may answer. */
export class Unstartable extends Error {}

export interface Run {
  args: string[];
  cwd: string;
  signal: AbortSignal;
  /** Text or an open file for its standard input. */
  input?: string | number;
  onOutput: (chunk: Buffer) => void;
  onMessages: (text: string) => void;
}

/** Starts ripgrep processes, a bounded number at a time, and ends them. */
export class Launcher {
  private readonly slots = pLimit(LIMITS.processes);
  private readonly running = new Set<ChildProcess>();
  // Reading `process.env` is slow, and every spawn reads all of it.
  private readonly env = { ...process.env };

  constructor(
    private readonly bundled: string,
    /** Told of each process, so that somebody can end it if this one is killed. */
    private readonly onProcess: (pid: number, running: boolean) => void,
  ) {}

  /** Resolves with the exit code, or with the name of the signal that ended it. */
  run(command: string[], run: Run): Promise<number | string> {
    return new Promise((resolve, reject) => {
      // Also while it waits for a slot.
      const onAbort = (): void => reject(run.signal.reason as Error);
      run.signal.addEventListener('abort', onAbort);
      this.slots(() => this.start(command, run))
        .then(resolve, reject)
        .finally(() => run.signal.removeEventListener('abort', onAbort));
    });
  }

  killAll(): void {
    for (const child of this.running) killTree(child.pid);
  }

  private async start(command: string[], run: Run): Promise<number | string> {
    try {
      return await this.spawn(command, run);
    } catch (error) {
      const code = systemCode(error);
      if (!(error as NodeJS.ErrnoException).syscall?.startsWith('spawn')) throw error;
      if (attempt(() => fs.accessSync(run.cwd, fs.constants.X_OK) ?? true) === undefined) {
        throw new GrepError('PathNotFound', `the folder ${quote(run.cwd)} is gone or closed`, 'Search another folder.');
      }
      if (code === 'EMFILE' || code === 'EAGAIN' || code === 'ENOMEM' || code === 'E2BIG') throw error;
      if (command.length === 0) throw new Unstartable(`the bundled ripgrep cannot start (${code})`);
      const cause = `agentGrep.ripgrepCommand cannot start ${quote(command[0])} (${code})`;
      throw new GrepError('RipgrepUnavailable', cause, 'Correct or clear that setting.');
    }
  }

  /** Unpacking an extension can lose the executable bit. */
  makeExecutable(): void {
    attempt(() => fs.statSync(this.bundled).mode & 0o100 || fs.chmodSync(this.bundled, 0o755));
  }

  private spawn(command: string[], { args, cwd, signal, input, onOutput, onMessages }: Run): Promise<number | string> {
    signal.throwIfAborted();
    const [program, ...before] =
      command.length > 0 ? command.map((word) => word.replaceAll('${rg}', () => this.bundled)) : [this.bundled];
    const child = spawn(program, before.concat(args), {
      cwd,
      env: this.env,
      stdio: [typeof input === 'string' ? 'pipe' : (input ?? 'ignore'), 'pipe', 'pipe'],
      windowsHide: true,
      // A wrapper gets a process group, so that its children end with it.
      detached: command.length > 0 && process.platform !== 'win32',
    });
    return new Promise((resolve, reject) => {
      child.on('error', reject);
      const { pid, stdin, stdout, stderr } = child;
      if (pid === undefined || !stdout || !stderr) return;
      const stop = (reason: Error): void => {
        if (command.length > 0) killTree(pid);
        else child.kill('SIGKILL');
        for (const stream of [stdin, stdout, stderr]) stream?.destroy();
        reject(reason);
      };
      const guarded =
        <T>(listener: (data: T) => void) =>
        (data: T): void => {
          try {
            if (!signal.aborted) listener(data);
          } catch (error) {
            stop(error as Error);
          }
        };
      const onAbort = (): void => stop(signal.reason as Error);
      signal.addEventListener('abort', onAbort);
      this.running.add(child);
      this.onProcess(pid, true);
      stdout.on('data', guarded(onOutput));
      stderr.setEncoding('utf8').on('data', guarded(onMessages));
      // Ripgrep may exit before it has read everything; its exit code tells how it went.
      stdin?.on('error', () => {}).end(input);
      child.on('close', (code, killedBy) => {
        signal.removeEventListener('abort', onAbort);
        this.running.delete(child);
        this.onProcess(pid, false);
        resolve(code ?? killedBy ?? 'unknown');
      });
    });
  }
}
