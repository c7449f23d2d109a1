import fs from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode, runVSCodeCommand } from '@vscode/test-electron';
import { _electron as electron } from 'playwright-core';
import { cacheFolder } from '../project';
import { quietBrowserFlags } from './profile';
import { releases, type ChatHarness } from './releases';
import { windowSize, type Window, type WindowRequest } from './window';

/** The release inside the code-server that the same tests run on, so that one set of selectors serves both. */
function releaseOf(harness: ChatHarness): { version: string; cachePath: string } {
  return { version: releases[harness].vscode, cachePath: path.join(cacheFolder, 'desktop') };
}

/** Downloads desktop VS Code into the cache, unless it is there. Returns its executable. */
export async function installDesktop(harness: ChatHarness): Promise<string> {
  const release = releaseOf(harness);
  fs.mkdirSync(release.cachePath, { recursive: true });
  const executable = await downloadAndUnzipVSCode(release);
  // test-electron 2.5 expects the macOS executable to be called Electron, and newer releases call it Code.
  return fs.existsSync(executable) ? executable : path.join(path.dirname(executable), 'Code');
}

/**
 * Desktop VS Code, driven through Playwright. test-electron's `runTests` would not do: it gives no hold on the window,
 * always turns Workspace Trust off, and puts the editor in a test mode that refuses to show dialogs.
 */
export async function openDesktopWindow(request: WindowRequest): Promise<Window> {
  const { harness, profile, vsix, target, flags, onClose } = request;
  const executablePath = await installDesktop(harness);
  const { env } = profile;
  // On Windows the command is a batch file, whose arguments test-electron hands to a shell as they are.
  const install = [...profile.flags, '--install-extension', vsix].map((argument) =>
    process.platform === 'win32' ? `"${argument}"` : argument,
  );
  await runVSCodeCommand(install, { ...releaseOf(harness), reuseMachineInstall: true, spawn: { env } });

  const args = [
    ...(target ? [target] : []),
    ...profile.flags,
    ...flags,
    ...quietBrowserFlags,
    '--no-sandbox',
    '--disable-gpu-sandbox',
    '--disable-updates',
    '--disable-telemetry',
    '--disable-crash-reporter',
    '--disable-experiments',
    '--skip-welcome',
    '--skip-release-notes',
    // No keychain prompt, and no login shell whose environment would replace the profile's.
    '--use-inmemory-secretstorage',
    '--use-mock-keychain',
    '--force-disable-user-env',
  ];
  const app = await electron.launch({ executablePath, args, env });
  onClose(() => app.close());
  const page = await app.firstWindow();
  await page.setViewportSize(windowSize);
  return {
    page,
    async close() {
      const window = await app.browserWindow(page);
      // Deferred, since closing the last window may end the process before it has replied.
      await window.evaluate((native) => void setTimeout(() => native.close()));
    },
  };
}
