/** What runs a chat's turns: Local is the Copilot Chat extension's own loop, and Copilot a runtime beside the editor. */
export type ChatHarness = 'Local' | 'Copilot';

/** The release that each harness is tested in. Tests that use no chat run in Local's. */
export const releases = {
  Local: { vscode: '1.139.1', codeServer: '4.139.1' },
  Copilot: { vscode: '1.151.0', codeServer: '4.151.0' },
} satisfies Record<ChatHarness, object>;

export const chatHarnesses = Object.keys(releases) as ChatHarness[];
