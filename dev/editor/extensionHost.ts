import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import type * as vscode from 'vscode';

export type HostFunction<Args extends unknown[], Result> = (api: typeof vscode, ...args: Args) => Result;

interface Reply {
  id: number;
  value?: unknown;
  error?: { name?: string; message: string };
}

/** The line to the driver extension, which calls in whenever an extension host starts. */
export class ExtensionHost {
  readonly address: string;
  /** How many extension hosts have called in. */
  starts = 0;
  private readonly server = net.createServer((socket) => this.accept(socket));
  private current?: { socket: net.Socket; waiting: Map<number, (reply: Omit<Reply, 'id'>) => void> };
  private calls = 0;

  constructor(folder: string) {
    this.address = path.join(process.platform === 'win32' ? '\\\\?\\pipe' : '', folder, 'driver.sock');
  }

  get connected(): boolean {
    return this.current !== undefined;
  }

  async listen(): Promise<void> {
    await once(this.server.listen(this.address), 'listening');
  }

  async run<Args extends unknown[], Result>(fn: HostFunction<Args, Result>, ...args: Args): Promise<Awaited<Result>> {
    if (!this.current) throw new Error('No extension host is running.');
    const { socket, waiting } = this.current;
    const id = ++this.calls;
    // Each argument is boxed, since JSON turns an undefined in an array into null.
    socket.write(`${JSON.stringify({ id, source: fn.toString(), args: args.map((value) => ({ value })) })}\n`);
    const { value, error } = await new Promise<Omit<Reply, 'id'>>((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (error) throw Object.assign(new Error(error.message), { name: error.name ?? 'Error' });
    return value as Awaited<Result>;
  }

  close(): void {
    this.current?.socket.destroy();
    this.server.close();
  }

  private accept(socket: net.Socket): void {
    const connection: typeof this.current = { socket, waiting: new Map() };
    this.current = connection;
    this.starts++;
    readline
      .createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        const reply = JSON.parse(line) as Reply;
        connection.waiting.get(reply.id)?.(reply);
      });
    socket.on('close', () => {
      if (this.current === connection) this.current = undefined;
      for (const settle of connection.waiting.values()) settle({ error: { message: 'The extension host ended.' } });
    });
  }
}
