import * as vscode from 'vscode';
import { Consent } from './tool/consent';
import { Engine } from './tool/engine';
import { GrepTool } from './tool/grepTool';
import { registerIndexStatus } from './ui/indexStatus';
import { registerOutsideAccess } from './ui/outsideAccess';
import { registerViews } from './ui/registerViews';

/** Registers everything and starts nothing: the engine's process waits for the first search. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Agent Grep', { log: true });
  const consent = new Consent();
  const engine = new Engine(context, consent, log);
  context.subscriptions.push(
    engine,
    vscode.lm.registerTool('grep_files', new GrepTool(engine, consent)),
    registerOutsideAccess(consent),
    registerIndexStatus(engine),
  );
  registerViews(context, engine, log);
  context.subscriptions.push(log);
}
