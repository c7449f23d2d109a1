import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot, temporaryFolder } from '../project';
import { installCodeServer } from './codeServerInstall';
import { installDesktop } from './desktopWindow';
import { chatHarnesses } from './releases';
import { requireChromium } from './systemPackages';

export type EditorKind = 'desktop' | 'code-server';

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The editor that the environment asks for, if it asks for one. */
export function requestedEditor(): EditorKind | undefined {
  const name = process.env.AGENT_GREP_EDITOR || (process.env.AGENT_GREP_CODE_SERVER ? 'code-server' : undefined);
  if (name === undefined || name === 'desktop' || name === 'code-server') return name;
  throw new Error(`AGENT_GREP_EDITOR is "${name}", and must be "desktop" or "code-server".`);
}

let installed: Promise<EditorKind> | undefined;

/**
 * Installs both releases of the editor that the tests run on, and says which editor that is. `AGENT_GREP_EDITOR` chooses
 * outright. Otherwise it is desktop VS Code where there is a display and the download works, and else code-server.
 */
export function installEditor(): Promise<EditorKind> {
  return (installed ??= chooseAndInstall());
}

async function chooseAndInstall(): Promise<EditorKind> {
  const chosen = requestedEditor();
  if (chosen ? chosen === 'desktop' : hasDisplay()) {
    try {
      for (const harness of chatHarnesses) await installDesktop(harness);
      return 'desktop';
    } catch (error) {
      if (chosen) throw error;
      console.error(`Desktop VS Code could not be downloaded, so code-server stands in. ${String(error)}`);
    }
  }
  requireChromium();
  for (const harness of chatHarnesses) installCodeServer(harness);
  return 'code-server';
}

let vsix: string | undefined;

/** The package to install: `AGENT_GREP_VSIX`, or the work tree as `npm run package` builds it, once per process. */
export function packagedExtension(): string {
  if (process.env.AGENT_GREP_VSIX) return path.resolve(process.env.AGENT_GREP_VSIX);
  if (!vsix) {
    const out = temporaryFolder('agent-grep-vsix');
    const args = ['--import', 'tsx', 'scripts/package.ts', '--out', out];
    execFileSync(process.execPath, args, { cwd: projectRoot, stdio: 'pipe' });
    vsix = path.join(out, fs.readdirSync(out)[0]);
  }
  return vsix;
}
