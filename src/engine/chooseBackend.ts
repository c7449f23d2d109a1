import type { Backend } from './backend';
import { Fallback } from './fallback/fallback';
import { Unstartable, type Launcher } from './ripgrep/process';
import { Ripgrep } from './ripgrep/ripgrep';

/** Does some work with ripgrep. If the bundled one proves unable to start, the work begins again with the fallback. */
export async function withBackend<T>(
  launcher: Launcher,
  command: string[],
  work: (backend: Backend) => Promise<T>,
): Promise<T> {
  try {
    return await work(new Ripgrep(launcher, command));
  } catch (error) {
    if (!(error instanceof Unstartable)) throw error;
    return work(new Fallback(error.message));
  }
}
