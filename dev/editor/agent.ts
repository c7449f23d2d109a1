import { followTurn, lastResponse, sendInNewChat, type ConfirmationButton } from './chat';
import type { Editor } from './editor';
import { modelIds, modelVendor } from './model';
import type { ChatRequest, ScriptedModel, ToolCall, ToolDefinition, ToolSet } from './model';
import { until } from './until';

export interface TurnOptions {
  query?: string;
  /** The name of a custom agent. */
  agent?: string;
  /** The default is Claude's. */
  toolSet?: ToolSet;
  /** The button to press in each confirmation in the chat. Without one, a confirmation fails the turn. */
  confirm?: ConfirmationButton;
}

/** What the model was sent in one turn, and what the person was asked. */
export interface AgentTurn {
  /** The text of every message in the first request, instructions included. */
  prompt: string;
  /** The tools on offer, by name. */
  tools: Map<string, ToolDefinition>;
  /** The answer to each call. */
  results: string[];
  /** The text of each confirmation in the chat. */
  confirmations: string[];
}

/** What each harness puts around a custom agent's instructions. */
const agentTags = { Local: '<modeInstructions>', Copilot: '<agent_instructions>' };
const MOST_ATTEMPTS = 8;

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
 * Sends a prompt in a new chat, to which the model replies with `calls`, one after another. It rejects with the chat's
 * error if the turn fails. The turn stands still at a modal dialog, so answer that before awaiting the result.
 */
export async function runAgent(
  editor: Editor,
  model: ScriptedModel,
  calls: ToolCall[],
  { query = 'Search the code.', agent, toolSet = 'Claude', confirm }: TurnOptions = {},
): Promise<AgentTurn> {
  await enableCopilot(editor);
  await until('the editor to list the model', () =>
    editor.run(async (vscode, vendor) => (await vscode.lm.selectChatModels({ vendor })).length, modelVendor),
  );

  // A chat that is only moments old now and then loses the choice of agent in the Copilot harness, though its picker
  // shows it. The model makes no call in such a turn, so the turn can be repeated.
  const isAsChosen = (request: ChatRequest): boolean =>
    request.model === modelIds[toolSet] && promptOf(request).includes(agentTags[editor.harness]) === Boolean(agent);
  const pending = [...calls];
  model.script = (request) => (isAsChosen(request) ? pending.shift() : undefined);

  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const first = model.requests.length;
    await sendInNewChat(editor, query, agent ?? 'agent', toolSet);
    const confirmations = await followTurn(editor, confirm ?? 'Skip');
    const requests = model.requests.slice(first);
    if (requests.length > 0 && !isAsChosen(requests[0])) continue;
    if (requests.length <= calls.length) throw new Error(`The turn failed: ${await lastResponse(editor).innerText()}`);
    if (confirmations.length > 0 && !confirm) throw new Error(`The chat asked first: ${confirmations[0]}`);
    const tools = (requests[0].tools ?? []).map((tool) => ('function' in tool ? tool.function : tool.custom));
    return {
      prompt: promptOf(requests[0]),
      tools: new Map(tools.map((tool) => [tool.name, tool])),
      results: requests[calls.length].messages.filter(({ role }) => role === 'tool').map(textOf),
      confirmations,
    };
  }
  throw new Error(`No chat ran with ${agent ?? 'the default agent'} and ${toolSet}, though they were chosen.`);
}

function promptOf(request: ChatRequest): string {
  return request.messages.map(textOf).join('\n');
}

function textOf({ content }: ChatRequest['messages'][number]): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}
