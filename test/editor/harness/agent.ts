import type { Editor } from './editor';
import { modelSelector, type ChatRequest, type ScriptedModel, type ToolCall } from './model';
import { until } from './until';

/** What the model was sent in one turn. */
export interface AgentTurn {
  /** The text of every message in the first request, instructions included. */
  prompt: string;
  /** The tools on offer, by name. */
  tools: Map<string, { description: string; parameters?: object }>;
  /** The answer to each call. */
  results: string[];
}

/** Copilot Chat is built in, but off in a new profile until AI features are switched off and on. */
export async function enableCopilot(editor: Editor): Promise<void> {
  const isActive = (): Promise<boolean | undefined> =>
    editor.run((vscode) => vscode.extensions.getExtension('github.copilot-chat')?.isActive);
  if ((await isActive()) === undefined) {
    await editor.configure({ 'chat.disableAIFeatures': true });
    await editor.configure({ 'chat.disableAIFeatures': false });
  }
  await until('Copilot Chat to activate', isActive);
}

/**
 * Sends a prompt in a new chat, to which the model replies with `calls`, one after another. `mode` may name a custom
 * agent. The turn stands still at a confirmation, so answer that before awaiting the result.
 */
export async function runAgent(
  editor: Editor,
  model: ScriptedModel,
  calls: ToolCall[],
  { query = 'Search the code.', mode = 'agent' } = {},
): Promise<AgentTurn> {
  await enableCopilot(editor);
  await until('the editor to list the model', () =>
    editor.run(async (vscode, selector) => (await vscode.lm.selectChatModels(selector)).length, modelSelector),
  );
  const first = model.requests.length;
  model.script.splice(0, Infinity, ...calls);
  await editor.run(
    async (vscode, options) => {
      await vscode.commands.executeCommand('workbench.action.chat.newChat');
      await vscode.commands.executeCommand('workbench.action.chat.open', options);
    },
    { query, mode, modelSelector },
  );
  const last = await until('the turn to end', () => model.requests[first + calls.length]);
  await editor.page.locator('.chat-response-loading').waitFor({ state: 'detached' });

  const { messages, tools = [] } = model.requests[first];
  return {
    prompt: messages.map(textOf).join('\n'),
    tools: new Map(tools.map((tool) => [tool.function.name, tool.function])),
    results: last.messages.filter(({ role }) => role === 'tool').map(textOf),
  };
}

function textOf({ content }: ChatRequest['messages'][number]): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}
