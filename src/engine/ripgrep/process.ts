import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { attempt } from '../../files/realPath';
import { GrepError, systemCode } from '../../core/errors';
import { killTree } from '../../core/killTree';
import { linked } from '../../core/signals';
import { quote } from '../../core/wording';
import { LogFile } from './logFile';
import { Slots } from './slots';

/** The bundled ripgrep cannot run here, so the fallback may answer. */
export class Unstartable extends Error {}

/** A process in a spare slot that takes longer or writes more is ended, and starts again in a regular one. */
const QUICK = { ms: 1_000, bytes: 8_000_000 };

const LOG_INTERVAL_MS = 20;

/** An exit code, or the name of the signal that ended the process. */
export type Exit = number | string;

export interface Launch {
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
  private readonly slots = new Slots();
  private readonly running = new Set<ChildProcess>();
  // Reading `process.env` is slow, and every spawn reads all of it.
  private readonly env = { ...process.env };

  constructor(
    private readonly bundled: string,
    /** Told of each process, so that somebody can end it if this one is killed. */
    private readonly onProcess: (pid: number, running: boolean) => void,
  ) {}

  run(command: string[], launch: Launch): Promise<Exit> {
    return new Promise((resolve, reject) => {
      // Also while it waits for a slot.
      const onAbort = (): void => reject(launch.signal.reason as Error);
      launch.signal.addEventListener('abort', onAbort);
      // An open file cannot be read a second time.
      this.runInSlot(command, launch, typeof launch.input !== 'number')
        .then(resolve, reject)
        .finally(() => launch.signal.removeEventListener('abort', onAbort));
    });
  }

  killAll(): void {
    for (const child of this.running) killTree(child.pid);
  }

  private async runInSlot(command: string[], launch: Launch, mayUseSpare: boolean): Promise<Exit> {
    const { isSpare, release } = await this.slots.take(launch.signal, mayUseSpare);
    const exit = await (isSpare ? this.runIfQuick(command, launch) : this.start(command, launch)).finally(release);
    return exit ?? this.runInSlot(command, launch, false);
  }

  /** Holds back what the process writes until it has ended, so that nothing is passed on twice. */
  private async runIfQuick(command: string[], launch: Launch): Promise<Exit | undefined> {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), QUICK.ms);
    const held: (() => void)[] = [];
    let bytes = 0;
    const hold = (data: Buffer | string, passOn: () => void): void => {
      held.push(passOn);
      if ((bytes += data.length) > QUICK.bytes) stop.abort();
    };
    try {
      const exit = await this.start(command, {
        ...launch,
        signal: linked(launch.signal, stop),
        onOutput: (chunk) => hold(chunk, () => launch.onOutput(chunk)),
        onMessages: (text) => hold(text, () => launch.onMessages(text)),
      });
      for (const passOn of held) passOn();
      return exit;
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      stop.abort();
    }
  }

  private async start(command: string[], launch: Launch): Promise<Exit> {
    const log = launch.args.includes('--debug') ? attempt(() => new LogFile()) : undefined;
    try {
      return await this.spawn(command, launch, log);
    } catch (error) {
      const code = systemCode(error);
      if (!(error as NodeJS.ErrnoException).syscall?.startsWith('spawn')) throw error;
      if (attempt(() => fs.accessSync(launch.cwd, fs.constants.X_OK) ?? true) === undefined) {
        throw new GrepError(
          'PathNotFound',
          `the folder ${quote(launch.cwd)} is gone or closed`,
          'Search another folder.',
        );
      }
      if (code === 'EMFILE' || code === 'EAGAIN' || code === 'ENOMEM' || code === 'E2BIG') throw error;
      if (command.length === 0) throw new Unstartable(`the bundled ripgrep cannot start (${code})`);
      const cause = `agentGrep.ripgrepCommand cannot start ${quote(command[0])} (${code})`;
      throw new GrepError('RipgrepUnavailable', cause, 'Correct or clear that setting.');
    } finally {
      log?.close();
    }
  }

  /** Unpacking an extension can lose the executable bit. */
  makeExecutable(): void {
    attempt(() => fs.statSync(this.bundled).mode & 0o100 || fs.chmodSync(this.bundled, 0o755));
  }

  private spawn(
    command: string[],
    { args, cwd, signal, input, onOutput, onMessages }: Launch,
    log?: LogFile,
  ): Promise<Exit> {
    signal.throwIfAborted();
    const [program, ...before] =
      command.length > 0 ? command.map((word) => word.replaceAll('${rg}', () => this.bundled)) : [this.bundled];
    const child = spawn(program, before.concat(args), {
      cwd,
      env: this.env,
      stdio: [typeof input === 'string' ? 'pipe' : (input ?? 'ignore'), 'pipe', log?.fd ?? 'pipe'],
      windowsHide: true,
      // A wrapper gets a process group, so that its children end with it.
      detached: command.length > 0 && process.platform !== 'win32',
    });
    return new Promise((resolve, reject) => {
      child.on('error', reject);
      const { pid, stdin, stdout, stderr } = child;
      if (pid === undefined || !stdout) return;
      let stoppedBy: Error | undefined;
      const stop = (reason: Error): void => {
        stoppedBy ??= reason;
        if (command.length > 0) killTree(pid);
        else child.kill('SIGKILL');
        for (const stream of [stdin, stdout, stderr]) stream?.destroy();
      };
      const guarded =
        <T>(listener: (data: T) => void) =>
        (data: T): void => {
          try {
            if (!stoppedBy) listener(data);
          } catch (error) {
            stop(error as Error);
          }
        };
      const onAbort = (): void => stop(signal.reason as Error);
      signal.addEventListener('abort', onAbort);
      this.running.add(child);
      this.onProcess(pid, true);
      stdout.on('data', guarded(onOutput));
      stderr?.setEncoding('utf8').on('data', guarded(onMessages));
      const readLog = guarded<void>(() => log?.read(onMessages));
      const timer = log && setInterval(readLog, LOG_INTERVAL_MS);
      // Ripgrep may exit before it has read everything; its exit code tells how it went.
      stdin?.on('error', () => {}).end(input);
      child.on('close', (code, killedBy) => {
        clearInterval(timer);
        readLog();
        signal.removeEventListener('abort', onAbort);
        this.running.delete(child);
        this.onProcess(pid, false);
        if (stoppedBy) reject(stoppedBy);
        else resolve(code ?? killedBy ?? 'unknown');
      });
    });
  }
}
