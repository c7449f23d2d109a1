import { setMaxListeners } from 'node:events';

/** Makes a controller abort when a signal does, and returns its signal, on which any number of processes may listen. */
export function linked(parent: AbortSignal, controller: AbortController): AbortSignal {
  setMaxListeners(0, controller.signal, parent);
  if (parent.aborted) controller.abort(parent.reason);
  else parent.addEventListener('abort', () => controller.abort(parent.reason), { signal: controller.signal });
  return controller.signal;
}
