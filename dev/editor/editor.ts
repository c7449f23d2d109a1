import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { openBrowserWindow } from './browserWindow';
import { openDesktopWindow } from './desktopWindow';
import { ExtensionHost } from './extensionHost';
import type { ScriptedModel } from './model';
import { createProfile } from './profile';
import type { ChatHarness } from './releases';
import { installEditor, packagedExtension } from './setup';
import { until } from './until';

export interface EditorOptions {
  /** None opens an empty window, and several a multi-root workspace. */
  folders: string[];
  /** User settings. In code-server, one with `machine` scope takes effect only through `configure`. */
  settings?: Record<string, unknown>;
  /** False opens the folders in Restricted Mode. */
  trusted?: boolean;
  /** Offered to chat as a model of the user's own. */
  model?: ScriptedModel;
  /** The harness that its chats run in, which also chooses the editor's release. The default is Local. */
  harness?: ChatHarness;
}

export interface Editor {
  page: Page;
  harness: ChatHarness;
  /**
   * Calls `fn(vscode, ...args)` in the extension host. The function travels as text, so it sees none of the variables
   * around it. Arguments and result travel as JSON, and an error keeps its name and message.
   */
  run: ExtensionHost['run'];
  /** Changes user settings. Undefined removes one. */
  configure(settings: Record<string, unknown>): Promise<void>;
  /** Reloads the window, which starts a new extension host. */
  reload(): Promise<void>;
  /** Closes the window in the ordinary way, and waits for its extension host to end. `close` must still follow. */
  closeWindow(): Promise<void>;
  /** Ends every process of this editor and removes its profile. */
  close(): Promise<void>;
}

/** These make desktop and browser behave alike, and keep all that a test must click inside the page. */
const testSettings = {
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'workbench.reduceMotion': 'on',
};

const harnessSettings = {
  Local: {},
  Copilot: {
    // The harness needs both of these to use a model of the user's own, and so to run without an account.
    'chat.agentHost.byokModels.enabled': true,
    'chat.agentHost.byokModels.directEndpoints.enabled': true,
    'chat.agentHost.githubMcpServer.enabled': false,
    'chat.agentHost.experimental.prewarmSessions': false,
  },
};

/** Every editor that has been opened and not closed. */
export const openEditors = new Set<Editor>();

/** Opens a real editor on a new profile, with the packaged extension installed. */
export async function openEditor(options: EditorOptions): Promise<Editor> {
  const { folders, settings, trusted = true, model, harness = 'Local' } = options;
  const openWindow = (await installEditor()) === 'desktop' ? openDesktopWindow : openBrowserWindow;
  const vsix = packagedExtension();
  const steps: (() => unknown)[] = [];
  const onClose = (step: () => unknown): void => void steps.push(step);
  const close = async (): Promise<void> => {
    for (const step of steps.splice(0).reverse()) await step();
  };

  try {
    const profile = await createProfile({ ...testSettings, ...harnessSettings[harness], ...settings });
    onClose(() => profile.remove());
    if (model) profile.write('user/User/chatLanguageModels.json', [model.provider]);
    const roots = folders.map((folder) => ({ path: path.resolve(folder) }));
    const target = roots.length > 1 ? profile.write('test.code-workspace', { folders: roots }) : roots[0]?.path;

    // The editor adopts a loose extension folder only until its first install, so this goes in before the package.
    const driver = path.join(profile.folder, 'extensions/agent-grep-tests.driver-1.0.0');
    fs.cpSync(path.join(__dirname, 'driver'), driver, { recursive: true });
    const host = new ExtensionHost(profile.folder);
    await host.listen();
    onClose(() => host.close());
    profile.env.AGENT_GREP_DRIVER = host.address;

    const flags = trusted ? ['--disable-workspace-trust'] : [];
    const window = await openWindow({ harness, profile, vsix, target, flags, onClose });
    await until('the extension host to start', () => host.starts > 0, 120_000);

    const editor: Editor = {
      page: window.page,
      harness,
      run: host.run.bind(host),
      async configure(changes) {
        for (const change of Object.entries(changes)) {
          await host.run(
            (vscode, key, value) => vscode.workspace.getConfiguration().update(key, value, true),
            ...change,
          );
        }
      },
      async reload() {
        const before = host.starts;
        await host.run(
          (vscode) => void setTimeout(() => vscode.commands.executeCommand('workbench.action.reloadWindow')),
        );
        await until('the extension host to start again', () => host.starts > before);
      },
      async closeWindow() {
        await window.close();
        await until('the extension host to end', () => !host.connected);
      },
      close,
    };
    openEditors.add(editor);
    onClose(() => openEditors.delete(editor));
    return editor;
  } catch (error) {
    await close();
    throw error;
  }
}
