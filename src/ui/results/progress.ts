import * as vscode from 'vscode';

/** A search that ends sooner is not worth a notification. */
const NOTIFY_AFTER_MS = 1_000;

/** Shows a view's progress bar during a search, and once it is slow, a notification that can cancel it. */
export async function withSearchProgress<T>(viewId: string, search: Promise<T>, running: AbortController): Promise<T> {
  const ended = search.then(
    () => undefined,
    () => undefined,
  );
  void vscode.window.withProgress({ location: { viewId } }, () => ended);
  const slow = setTimeout(() => {
    // A notification draws links, so the pattern stays out of it.
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: 'Agent Grep is searching',
      cancellable: true,
    };
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => running.abort());
      return ended;
    });
  }, NOTIFY_AFTER_MS);
  try {
    return await search;
  } finally {
    clearTimeout(slow);
  }
}
