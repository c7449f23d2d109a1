import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { paths } from '../files/paths';
import { GrepError } from '../core/errors';
import { clip, oneLine, quote } from '../core/wording';
import type { Grant } from '../core/workspace';
import { strings, userSetting } from './editorState';

const NOT_NOW = 'Not Now';
const FOR_WINDOW = 'Allow in This Window';
const ALWAYS = 'Always Allow';
const REFUSE = "Don't Allow";
/**
 * The dialog takes the focus while the person may be typing. So its first button, which Space and Enter press, grants
 * nothing, and nor do those that an arrow or Tab reaches next. Windows lays them out in another order than the rest.
 */
const BUTTONS =
  process.platform === 'win32' || vscode.env.remoteName === 'wsl'
    ? [NOT_NOW, REFUSE, FOR_WINDOW, ALWAYS]
    : [NOT_NOW, FOR_WINDOW, ALWAYS, REFUSE];
const MANAGE = '“Agent Grep: Manage Outside Access”';
/** Long enough for a model's retries. A stray key gives this answer, so it must not last. */
const NOT_NOW_MS = 60_000;

export interface Question {
  place: Grant;
  pattern: string;
  /** Whether an answer given since the call was prepared covers it. */
  isAllowed: () => Promise<boolean>;
  signal: AbortSignal;
}

/** One of the person's answers that is in force. */
export interface Decision {
  path: string;
  kind: 'window' | 'always' | 'refused';
  forget(): PromiseLike<void> | void;
}

/**
 * Asks before an agent reads outside the workspace. The editor's own confirmation cannot do this:
 * one "allow" there covers every later call of the tool.
 */
export class Consent {
  private readonly granted = new Set<Grant>();
  /** When each refusal ends. */
  private readonly refusals = new Map<string, number>();
  /** One question at a time, so that an answer settles the calls that wait behind it. */
  private readonly inTurn = pLimit(1);

  get grants(): Grant[] {
    return [...this.granted];
  }

  get decisions(): Decision[] {
    return [
      ...this.grants.map((grant): Decision => ({
        path: grant.named,
        kind: 'window',
        forget: () => void this.granted.delete(grant),
      })),
      ...allowedPaths().map((path): Decision => ({
        path,
        kind: 'always',
        forget: () => saveAllowedPaths(allowedPaths().filter((other) => other !== path)),
      })),
      ...this.refused.map((path): Decision => ({
        path,
        kind: 'refused',
        forget: () => void this.refusals.delete(path),
      })),
    ];
  }

  /** Resolves if the place may be read. */
  async ask({ place, pattern, isAllowed, signal }: Question): Promise<void> {
    const answer = this.inTurn(async () => {
      if (await isAllowed()) return true;
      return !this.refusalOf(place) && this.show(place, pattern);
    });
    // A dialog cannot be closed from here, so a cancelled call leaves it open.
    const cancelled = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    if (!(await Promise.race([answer, cancelled]))) throw refusal(place);
  }

  /** The error for a place that the person has refused already. */
  refusalOf(place: Grant): GrepError | undefined {
    return this.refused.some((path) => paths.within(path, place.named) !== undefined) ? refusal(place) : undefined;
  }

  private get refused(): string[] {
    return [...this.refusals].filter(([, end]) => Date.now() < end).map(([path]) => path);
  }

  private async show(grant: Grant, pattern: string): Promise<boolean> {
    const { named, real } = grant;
    // A modal's detail is plain text.
    const detail = [
      oneLine(named),
      ...(real === named ? [] : [`It leads to ${oneLine(real)}`]),
      '',
      `Pattern: ${oneLine(clip(pattern, 200))}`,
      'The model will see matching lines of any file there, except denied paths such as keys.',
      `To take an answer back, run ${MANAGE}.`,
    ].join('\n');
    const question = 'Let the agent search outside the workspace?';
    const choice = await vscode.window.showWarningMessage(question, { modal: true, detail }, ...BUTTONS);
    if (choice !== FOR_WINDOW && choice !== ALWAYS) {
      this.refusals.set(named, choice === REFUSE ? Infinity : Date.now() + NOT_NOW_MS);
      return false;
    }
    for (const path of this.refusals.keys()) if (paths.within(named, path) !== undefined) this.refusals.delete(path);
    if (choice === FOR_WINDOW || !(await alwaysAllow(named))) this.granted.add(grant);
    return true;
  }
}

function refusal({ named }: Grant): GrepError {
  const advice = `Do not read it another way. To be asked again, the user can run ${MANAGE}.`;
  return new GrepError('PermissionDenied', `a search of ${quote(named)} was not allowed`, advice);
}

function allowedPaths(): string[] {
  return strings(userSetting('allowedPaths'));
}

function saveAllowedPaths(list: string[]): PromiseLike<void> {
  return vscode.workspace.getConfiguration('agentGrep').update('allowedPaths', list, vscode.ConfigurationTarget.Global);
}

/** False if the settings cannot be written, as when they have a syntax error or unsaved changes. */
async function alwaysAllow(path: string): Promise<boolean> {
  try {
    await saveAllowedPaths([...new Set([...allowedPaths(), path])]);
    return true;
  } catch {
    const message = 'Agent Grep could not write to your user settings, so the folder is allowed in this window only.';
    void vscode.window.showWarningMessage(message);
    return false;
  }
}
