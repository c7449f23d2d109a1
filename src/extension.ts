import * as vscode from 'vscode';
import { Engine } from './tool/engine';
import { GrepTool } from './tool/grepTool';
import { registerIndexStatus } from './ui/indexStatus';
import { registerViews } from './ui/registerViews';

/** Registers everything and starts nothing: the engine's process waits for the first search. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Agent Grep', { log: true });
  const engine = new Engine(context, log);
  context.subscriptions.push(
    engine,
    vscode.lm.registerTool('grep_files', new GrepTool(engine)),
    registerIndexStatus(engine),
  );
  registerViews(context, engine, log);
  context.subscriptions.push(log);
}
