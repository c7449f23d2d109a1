import * as vscode from 'vscode';
import { GrepError } from '../core/errors';
import { clip, oneLine, quote } from '../core/wording';
import type { Grant } from '../core/workspace';
import { strings, userSetting } from './editorState';

const FOR_WINDOW = 'Allow in This Window';
const ALWAYS = 'Always Allow';

/**
 * Asks before an agent reads outside the workspace. The editor's own confirmation cannot do this:
 * one "allow" there covers every later call of the tool.
 */
export class Consent {
  readonly grants: Grant[] = [];
  /** Calls that arrive together share one dialog. */
  private readonly asking = new Map<string, Promise<void>>();

  async ask(grant: Grant, pattern: string): Promise<void> {
    const key = JSON.stringify(grant);
    if (this.grants.some((given) => JSON.stringify(given) === key)) return;
    const answer = this.asking.get(key) ?? this.show(grant, pattern).finally(() => this.asking.delete(key));
    this.asking.set(key, answer);
    await answer;
  }

  private async show(grant: Grant, pattern: string): Promise<void> {
    const { named, real } = grant;
    // A modal's detail is plain text.
    const detail = [
      oneLine(named),
      ...(real === named ? [] : [`It leads to ${oneLine(real)}`]),
      '',
      `Pattern: ${oneLine(clip(pattern, 200))}`,
      'The model will see matching lines of any file there, except denied paths such as keys.',
    ].join('\n');
    const choice = await vscode.window.showWarningMessage(
      'Let the agent search outside the workspace?',
      { modal: true, detail },
      FOR_WINDOW,
      ALWAYS,
    );
    if (!choice)
      throw new GrepError(
        'PermissionDenied',
        `the user did not allow a search of ${quote(named)}`,
        'Search the workspace instead.',
      );
    if (choice === FOR_WINDOW) return void this.grants.push(grant);
    const allowed = [...new Set([...strings(userSetting('allowedPaths')), named])];
    await vscode.workspace
      .getConfiguration('agentGrep')
      .update('allowedPaths', allowed, vscode.ConfigurationTarget.Global);
  }
}
