import { fork, type ChildProcess } from 'node:child_process';
import type { FileSummary, IndexerBatch } from './bloomBuilder';

/** The engine's end of an indexer process. Batches are answered in the order in which they were sent. */
export class IndexerProcess {
  private readonly child: ChildProcess;
  private readonly waiting: { resolve(summaries: FileSummary[]): void; reject(error: Error): void }[] = [];

  constructor(script: string) {
    this.child = fork(script, {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (summaries: FileSummary[]) => this.waiting.shift()?.resolve(summaries));
    const fail = (error: Error): void => this.waiting.splice(0).forEach((batch) => batch.reject(error));
    this.child.on('error', fail).on('exit', () => fail(new Error('the indexing process ended')));
  }

  summarize(batch: IndexerBatch): Promise<FileSummary[]> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.child.send(batch);
    });
  }

  close(): void {
    this.child.kill('SIGKILL');
  }
}
