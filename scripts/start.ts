// Usage: npm start [-- folder]
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build } from '../esbuild.mjs';
import { startCodeServer } from '../dev/editor/codeServer';
import { createProfile } from '../dev/editor/profile';
import { hasDisplay, packagedExtension, requestedEditor } from '../dev/editor/setup';
import { findProgram } from '../dev/editor/systemPackages';
import { projectRoot, runScript } from '../dev/project';

/** The launcher of the user's own VS Code. On macOS it is on the PATH only if the user has put it there. */
function findDesktop(): string | undefined {
  const macLauncher = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  const names = ['code', 'code-insiders'].map((name) => (process.platform === 'win32' ? `${name}.cmd` : name));
  return findProgram(...names) ?? (fs.existsSync(macLauncher) ? macLauncher : undefined);
}

async function openDesktop(launcher: string, folder: string): Promise<void> {
  await build(path.join(projectRoot, 'dist'), { sourcemap: true });
  const args = ['--new-window', `--extensionDevelopmentPath=${projectRoot}`, folder];
  if (process.platform === 'win32') {
    // The launcher is a batch file, which only a shell can run. A Windows path cannot hold a quote.
    execFileSync(
      `"${launcher}"`,
      args.map((argument) => `"${argument}"`),
      { stdio: 'inherit', shell: true },
    );
  } else {
    execFileSync(launcher, args, { stdio: 'inherit' });
  }
  console.log(`Opened ${folder} in VS Code. Press F1 there and run "Agent Grep: Search".`);
}

async function serve(folder: string): Promise<void> {
  const profile = await createProfile();
  // code-server takes the password from its environment, and keeps it from the processes that it starts.
  const password = (profile.env.PASSWORD = randomBytes(12).toString('base64url'));
  const server = await startCodeServer(profile, packagedExtension(), ['--auth', 'password']);
  console.log(`
Agent Grep is running in code-server, on a temporary profile that is kept off the network.

  Address:   ${server.urlOf(folder)}
  Password:  ${password}

Press F1 there and run "Agent Grep: Search". Ctrl+C here stops it.`);
  await server.exited;
  throw new Error('code-server has stopped.');
}

runScript(async () => {
  // npm runs a script in the project's folder, and a relative path means the one where the command was typed.
  const folder = process.argv[2] ? path.resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : projectRoot;
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);

  const requested = requestedEditor();
  const launcher = (requested ? requested === 'desktop' : hasDisplay()) ? findDesktop() : undefined;
  if (!launcher && requested === 'desktop') throw new Error('Desktop VS Code was not found: put `code` on the PATH.');
  await (launcher ? openDesktop(launcher, folder) : serve(folder));
});
