import type { Locator } from 'playwright-core';
import type { Editor } from './editor';
import type { ToolSet } from './model';
import { until } from './until';

export type ConfirmationButton = 'Allow in this Session' | 'Skip';

/** A hover over the list of chats shows an earlier one, with the same classes, outside this part. */
const CHAT = '.part.auxiliarybar';

const newChatCommands = {
  Local: 'workbench.action.chat.newChat',
  Copilot: 'workbench.action.chat.openNewChatSessionInPlace.agent-host-copilotcli',
};

export function lastResponse({ page }: Editor): Locator {
  return page.locator(`${CHAT} .interactive-response`).last();
}

/** Sends a prompt in a new chat of the editor's harness, with this agent and this tool set's model. */
export async function sendInNewChat(editor: Editor, query: string, agent: string, toolSet: ToolSet): Promise<void> {
  await editor.page.mouse.move(0, 0);
  await execute(editor, newChatCommands[editor.harness], ...(editor.harness === 'Copilot' ? ['sidebar'] : []));
  await lastResponse(editor).waitFor({ state: 'detached' });

  const isChosen = async (label: string): Promise<boolean> =>
    (await editor.page.locator(`.chat-input-toolbars [aria-label="${label}" i]`).count()) > 0;
  // A new chat learns of its agents and models late, and until then ignores a choice.
  await until(`the chat to offer "${agent}" and ${toolSet}`, async () => {
    await execute(editor, 'workbench.action.chat.open', { mode: agent });
    if (await isChosen(`Models, ${toolSet}`)) return isChosen(agent);
    // The Copilot harness gives each model an id of its own making, so one cannot be asked for by id.
    await execute(editor, 'workbench.action.chat.switchToNextModel');
  });
  await execute(editor, 'workbench.action.chat.open', { query, mode: agent });
}

/** Presses `button` in each of the turn's confirmations until the turn ends, and returns what they said. */
export async function followTurn({ page }: Editor, button: ConfirmationButton): Promise<string[]> {
  const confirmation = page.locator('.chat-confirmation-widget2:visible').first();
  const finished = page.locator(
    `${CHAT} .interactive-response:not(.chat-response-loading) .chat-response-completed-at`,
  );
  const said: string[] = [];
  await until('the turn to end', async () => {
    if ((await confirmation.count()) === 0) return finished.count();
    const pressed = await confirmation.locator('.monaco-button:visible', { hasText: button }).elementHandle();
    said.push(plainText(await confirmation.innerText()));
    await pressed!.click();
    await pressed!.waitForElementState('hidden');
  });
  return said;
}

/** Unfolds the steps of the last response, and returns the row of each tool call. */
export async function chatRows(editor: Editor): Promise<string[]> {
  const response = lastResponse(editor);
  const folds = [
    response.locator('.completed-response-summary[aria-expanded="false"]:visible'),
    response.locator('.chat-thinking-box > .chat-used-context-label > [aria-expanded="false"]:visible'),
  ];
  for (const fold of folds) {
    await until('the steps to unfold', async () => (await fold.count()) === 0 || void (await fold.first().click()));
  }
  const rows = response.locator('.chat-tool-invocation-part');
  await rows.first().waitFor();
  return (await rows.allInnerTexts()).map(plainText);
}

/** A word joiner is invisible, and may be there to keep text from being read as markup. */
function plainText(text: string): string {
  return text.replaceAll('\u00a0', ' ').replaceAll('\u2060', '').trim();
}

async function execute(editor: Editor, command: string, ...args: unknown[]): Promise<void> {
  await editor.run(
    async (vscode, command, args) => void (await vscode.commands.executeCommand(command, ...args)),
    command,
    args,
  );
}
