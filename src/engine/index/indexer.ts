/** The entry point of the process that reads files for the index. It runs only while there are files to read. */
import os from 'node:os';
import { attempt } from '../../files/realPath';
import { BloomBuilder, type IndexerBatch } from './bloomBuilder';

attempt(() => os.setPriority(os.constants.priority.PRIORITY_LOW));
const builder = new BloomBuilder();
process.on('message', (batch: IndexerBatch) =>
  process.send?.(builder.summarize(batch), undefined, undefined, () => {}),
);
process.on('disconnect', () => process.exit());
