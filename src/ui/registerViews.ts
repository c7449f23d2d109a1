import * as vscode from 'vscode';
import { GrepError } from '../core/errors';
import type { SearchService } from '../tool/searchService';

/** Registers the palette search. */
export function registerViews(
  context: vscode.ExtensionContext,
  service: SearchService,
  log: vscode.LogOutputChannel,
): void {
  context.subscriptions.push(
    vscode.commands.registerCommand('agentGrep.search', async () => {
      const pattern = await vscode.window.showInputBox({ placeHolder: 'Search' });
      if (!pattern) return;
      try {
        log.info((await service.search({ pattern })).text.join(''));
      } catch (error) {
        log.error(GrepError.from(error).message);
      }
      log.show(true);
    }),
  );
}
