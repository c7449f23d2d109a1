import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';

const buffer = Buffer.allocUnsafeSlow(2 ** 16);

/**
 * A file with no name, for a process's standard error. Ripgrep writes a line of its log in dozens of pieces, and
 * through a pipe each would wake this process.
 */
export class LogFile {
  readonly fd: number;
  private readonly reading: number;
  private readonly decoder = new StringDecoder();

  /** Throws if there is no temporary folder to write in. */
  constructor() {
    const location = path.join(os.tmpdir(), `agent-grep-${randomUUID()}.log`);
    this.fd = fs.openSync(location, 'wx', 0o600);
    try {
      this.reading = fs.openSync(location, 'r');
    } catch (error) {
      fs.closeSync(this.fd);
      throw error;
    } finally {
      fs.unlinkSync(location);
    }
  }

  /** Passes on what has been written since the last call. */
  read(onText: (text: string) => void): void {
    for (let length; (length = fs.readSync(this.reading, buffer)) > 0;)
      onText(this.decoder.write(buffer.subarray(0, length)));
  }

  close(): void {
    for (const fd of [this.fd, this.reading]) fs.closeSync(fd);
  }
}
