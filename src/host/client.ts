import { fork, type ChildProcess } from 'node:child_process';
import os from 'node:os';
import { GrepError } from '../core/errors';
import { killTree } from '../core/killTree';
import type { Outcome } from '../core/result';
import type { Argument, FromEngine, Installation, Method, Reply, ToEngine, UnsavedChanges } from '../core/protocol';
import { GRACE_MS, NARROW_IT, timeoutSeconds } from '../core/timeout';

/** A file with unsaved changes. Its text is read only when its version is new to the engine. */
export interface UnsavedFile {
  path: string;
  /** Differs, by identity, whenever the text does. */
  version: unknown;
  text(): string;
}

export interface ClientHost {
  unsaved(): UnsavedFile[];
  indexing(percent: number | undefined): void;
  log(message: string): void;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (sofar: Outcome) => void;
}

interface Pending {
  resolve(value: never): void;
  reject(error: unknown): void;
  onProgress: CallOptions['onProgress'];
}

/** One life of the engine's process. */
interface Connection {
  child: ChildProcess;
  pending: Map<number, Pending>;
  /** Its ripgrep processes, which would outlive it if it were killed. */
  children: Set<number>;
  sent: Map<string, unknown>;
}

/** An edge's end of the engine. It starts the process on first use, and again after a crash. */
export class EngineClient {
  private connection: Connection | undefined;
  private nextId = 0;

  constructor(
    private readonly installation: Installation,
    private readonly host: ClientHost,
  ) {}

  get pid(): number | undefined {
    return this.connection?.child.pid;
  }

  async call<M extends Method>(
    method: M,
    argument: Argument<M>,
    { signal, onProgress }: CallOptions = {},
  ): Promise<Reply<M>> {
    signal?.throwIfAborted();
    const connection = (this.connection ??= this.connect());
    const id = this.nextId++;
    const send = (message: ToEngine): void => void connection.child.send(message, () => {});
    const onAbort = (): void => {
      send({ type: 'cancel', id });
      connection.pending.get(id)?.reject(signal?.reason);
    };
    // The engine keeps its own time. This is for an engine that is stuck, as on a dead network mount.
    const seconds = timeoutSeconds(argument.workspace.timeoutSeconds);
    const giveUp = (): void => {
      connection.pending
        .get(id)
        ?.reject(new GrepError('Timeout', `the search was not finished in ${seconds} s`, NARROW_IT));
      this.close(connection, 'it stopped answering');
    };
    const watchdog = method === 'index' ? undefined : setTimeout(giveUp, seconds * 2_000 + 2 * GRACE_MS);
    signal?.addEventListener('abort', onAbort);
    try {
      return await new Promise<Reply<M>>((resolve, reject) => {
        connection.pending.set(id, { resolve, reject, onProgress });
        send({
          type: 'call',
          id,
          method,
          argument,
          unsaved: this.unsavedChanges(connection),
          progress: onProgress !== undefined,
        });
      });
    } finally {
      connection.pending.delete(id);
      signal?.removeEventListener('abort', onAbort);
      clearTimeout(watchdog);
    }
  }

  dispose(): void {
    if (this.connection) this.close(this.connection, 'it was stopped');
  }

  private connect(): Connection {
    // The host's own flags, such as an inspector's port, are not the engine's. A small young generation keeps it small.
    const execArgv = ['--max-semi-space-size=4'];
    const child = fork(this.installation.engineScript, [JSON.stringify(this.installation)], {
      execArgv,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // On Windows a working folder cannot be deleted or renamed.
      cwd: os.tmpdir(),
    });
    const connection: Connection = { child, pending: new Map(), children: new Set(), sent: new Map() };
    child.on('message', (message: FromEngine) => this.receive(connection, message));
    child.on('error', (error) => this.close(connection, error.message));
    // Unlike `exit`, this comes after its last message, which may name a process to end.
    child.on('close', (code, signal) => this.close(connection, signal ?? `code ${code}`));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.host.log(text));
    return connection;
  }

  private receive({ pending, children }: Connection, message: FromEngine): void {
    switch (message.type) {
      case 'reply':
        return pending.get(message.id)?.resolve(message.value as never);
      case 'error':
        return pending.get(message.id)?.reject(new GrepError(message.code, message.reason, message.advice));
      case 'progress':
        return pending.get(message.id)?.onProgress?.(message.outcome);
      case 'process':
        return void (message.running ? children.add(message.pid) : children.delete(message.pid));
      case 'indexing':
        return this.host.indexing(message.percent);
    }
  }

  private close(connection: Connection, why: string): void {
    const { child, children, pending } = connection;
    if (this.connection === connection) {
      this.connection = undefined;
      this.host.indexing(undefined);
    }
    child.kill('SIGKILL');
    for (const pid of children) killTree(pid);
    children.clear();
    const error = new GrepError(
      'ExecutionFailed',
      `the search engine's process ended (${why})`,
      'Call again, which starts a new one.',
    );
    for (const call of pending.values()) call.reject(error);
  }

  private unsavedChanges({ sent }: Connection): UnsavedChanges {
    const files = this.host.unsaved();
    const changes: UnsavedChanges = [];
    for (const path of sent.keys()) {
      if (files.some((file) => file.path === path)) continue;
      sent.delete(path);
      changes.push([path, null]);
    }
    for (const file of files) {
      if (sent.get(file.path) === file.version) continue;
      sent.set(file.path, file.version);
      changes.push([file.path, file.text()]);
    }
    return changes;
  }
}
