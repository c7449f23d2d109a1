import { fork, type ChildProcess } from 'node:child_process';
import type { Signing, SigningBatch } from './bloomBuilder';

/** The engine's end of a indexer process. Batches are answered in the order in which they were sent. */
export class IndexerProcess {
  private readonly child: ChildProcess;
  private readonly waiting: { resolve(signings: Signing[]): void; reject(error: Error): void }[] = [];

  constructor(script: string) {
    this.child = fork(script, {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (signings: Signing[]) => this.waiting.shift()?.resolve(signings));
    const fail = (error: Error): void => this.waiting.splice(0).forEach((batch) => batch.reject(error));
    this.child.on('error', fail).on('exit', () => fail(new Error('the indexing process ended')));
  }

  sign(batch: SigningBatch): Promise<Signing[]> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.child.send(batch);
    });
  }

  close(): void {
    this.child.kill('SIGKILL');
  }
}
