/** The entry point of the engine's process. Its one argument is the `Installation`, as JSON. */
import v8 from 'node:v8';
import { GrepError } from '../core/errors';
import type { Outcome } from '../core/result';
import { Pipeline } from './pipeline';
import type { Argument, FromEngine, Installation, Method, Reply, ToEngine } from '../core/protocol';

// Left to itself, V8 lets the heap grow to several times what is live before it collects.
v8.setFlagsFromString('--heap-growing-percent=10');

function send(message: FromEngine): void {
  // With a callback, a closed channel is no crash: `disconnect` follows.
  process.send?.(message, undefined, undefined, () => {});
}

const pipeline = new Pipeline(JSON.parse(process.argv[2]) as Installation, {
  process: (pid, running) => send({ type: 'process', pid, running }),
  indexing: (percent) => send({ type: 'indexing', percent }),
});
const running = new Map<number, AbortController>();

type Handler<M extends Method> = (
  argument: Argument<M>,
  cancel: AbortSignal,
  onProgress?: (sofar: Outcome) => void,
) => Reply<M> | Promise<Reply<M>>;
const handlers: { [M in Method]: Handler<M> } = pipeline;

async function handle<M extends Method>(
  id: number,
  method: M,
  argument: Argument<M>,
  progress: boolean,
): Promise<void> {
  const cancel = new AbortController();
  running.set(id, cancel);
  try {
    const onProgress = progress ? (outcome: Outcome): void => send({ type: 'progress', id, outcome }) : undefined;
    send({ type: 'reply', id, value: await handlers[method](argument, cancel.signal, onProgress) });
  } catch (error) {
    const { code, reason, advice } = GrepError.from(error);
    send({ type: 'error', id, code, reason, advice });
  } finally {
    running.delete(id);
  }
}

process.on('message', (message: ToEngine) => {
  if (message.type === 'cancel') return running.get(message.id)?.abort();
  pipeline.updateUnsaved(message.unsaved);
  void handle(message.id, message.method, message.argument, message.progress);
});
process.on('exit', () => pipeline.dispose());
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => process.exit());
