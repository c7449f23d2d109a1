import path from 'node:path';
import * as vscode from 'vscode';
import type { Engine } from '../tool/engine';

/** Shows a build's progress in the status bar, and registers "Rebuild Index". */
export function registerIndexStatus(engine: Engine): vscode.Disposable {
  let item: vscode.StatusBarItem | undefined;
  const show = (percent: number | undefined): void => {
    if (percent === undefined) return item?.hide();
    item ??= vscode.window.createStatusBarItem('agentGrep.index', vscode.StatusBarAlignment.Left);
    item.name = 'Agent Grep Index';
    item.text = `$(sync~spin) Agent Grep: indexing ${percent}%`;
    item.tooltip = 'Searches scan the files until the index is ready.';
    item.show();
  };
  const rebuild = async (): Promise<void> => {
    const states = await engine.index(true);
    const lines = states.map(({ folder, unready }) => {
      // A notification draws `[text](link)` as a link.
      const name = states.length > 1 ? ` of ${path.basename(folder).replaceAll('](', '] (')}` : '';
      return unready === undefined
        ? `The index${name} is rebuilt.`
        : `There is no index${name}: ${unready.replaceAll('](', '] (')}.`;
    });
    void vscode.window.showInformationMessage(lines.join(' ') || 'There is no index: no folder is open.');
  };
  return vscode.Disposable.from(
    engine.onIndexing(show),
    vscode.commands.registerCommand('agentGrep.rebuildIndex', rebuild),
    {
      dispose: () => item?.dispose(),
    },
  );
}
