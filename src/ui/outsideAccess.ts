import * as vscode from 'vscode';
import type { Consent, Decision } from '../tool/consent';
import { escapeIcons } from './pickText';
import { rowText } from './wording';

const KINDS: Record<Decision['kind'], { description: string; icon: string }> = {
  window: { description: 'allowed in this window', icon: 'window' },
  always: { description: 'always allowed', icon: 'settings-gear' },
  refused: { description: 'refused', icon: 'circle-slash' },
};

/** Registers "Manage Outside Access", which lists the answers to the consent dialog and takes them back. */
export function registerOutsideAccess(consent: Consent): vscode.Disposable {
  return vscode.commands.registerCommand('agentGrep.manageOutsideAccess', async () => {
    const items = consent.decisions.map((decision) => ({
      label: escapeIcons(rowText(decision.path)),
      description: KINDS[decision.kind].description,
      iconPath: new vscode.ThemeIcon(KINDS[decision.kind].icon),
      decision,
    }));
    if (items.length === 0) {
      return void vscode.window.showInformationMessage('Agents must ask before they search outside the workspace.');
    }
    const picked = await vscode.window.showQuickPick(items, {
      title: 'Agent Grep: Outside Access',
      placeHolder: 'Select the answers to take back. An agent must then ask again.',
      canPickMany: true,
    });
    let failed = false;
    for (const { decision } of picked ?? []) await Promise.resolve(decision.forget()).catch(() => (failed = true));
    if (!failed) return;
    const message =
      'Agent Grep could not write to your user settings, so what agentGrep.allowedPaths lists is still allowed.';
    void vscode.window.showErrorMessage(message);
  });
}
