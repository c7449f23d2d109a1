// The model APIs that the clients speak, as far as a scripted tool call needs them.
import { chatReply, type ChatRequest, type ToolCall } from '../editor/model';

export interface Protocol<Request> {
  /** Matches the path of a request for a reply. */
  endpoint: RegExp;
  /** The tools that the model can call straight away. One in a namespace is `namespace.name`. */
  tools(request: Request): string[];
  /** The text of each tool result so far, in order. */
  results(request: Request): string[];
  /** The event stream of a reply that makes this call, or else says "Done." */
  reply(call: ToolCall | undefined, id: string): string;
}

type Text = string | { text?: string }[] | null | undefined;

interface Tool {
  name?: string;
  defer_loading?: boolean;
  tools?: Tool[];
}

function plain(text: Text): string {
  return typeof text === 'string' ? text : (text ?? []).map((part) => part.text ?? '').join('\n');
}

function loaded(tools: Tool[] = [], prefix = ''): string[] {
  return tools.flatMap(({ name, defer_loading, tools: members }) => {
    if (!name || defer_loading) return [];
    return members ? loaded(members, `${name}.`) : prefix + name;
  });
}

function namedEvents(...events: [type: string, fields: object][]): string {
  return events.map(([type, fields]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`).join('');
}

const chat: Protocol<ChatRequest> = {
  endpoint: /\/chat\/completions$/,
  tools: ({ tools = [] }) => tools.map((tool) => ('function' in tool ? tool.function : tool.custom).name),
  results: ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => plain(content)),
  reply: chatReply,
};

const messages: Protocol<{ tools?: Tool[]; messages: { content: string | { type: string; content?: Text }[] }[] }> = {
  endpoint: /\/messages$/,
  tools: ({ tools }) => loaded(tools),
  results: (request) =>
    request.messages
      .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => plain(content)),
  reply(call, id) {
    const usage = { input_tokens: 0, output_tokens: 0 };
    const block = call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: 'Done.' };
    return namedEvents(
      ['message_start', { message: { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } }],
      ['content_block_start', { index: 0, content_block: block }],
      ['content_block_delta', { index: 0, delta }],
      ['content_block_stop', { index: 0 }],
      ['message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage }],
      ['message_stop', {}],
    );
  },
};

const responses: Protocol<{ tools?: Tool[]; input: { type?: string; tools?: Tool[]; output?: Text }[] }> = {
  endpoint: /\/responses$/,
  // For its newer models, Codex lists the tools in an item of the input.
  tools: ({ tools = [], input }) => loaded([...tools, ...input.flatMap((item) => item.tools ?? [])]),
  results: ({ input }) =>
    input.filter(({ type }) => type === 'function_call_output').map(({ output }) => plain(output)),
  reply(call, id) {
    const [name, namespace] = call?.name.split('.').reverse() ?? [];
    const item = call
      ? { type: 'function_call', call_id: id, namespace, name, arguments: JSON.stringify(call.input) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    return namedEvents(['response.output_item.done', { item }], ['response.completed', { response: { id } }]);
  },
};

const gemini: Protocol<{
  tools?: { functionDeclarations?: Tool[] }[];
  contents: { parts: { functionResponse?: { response: { output?: string; error?: string } } }[] }[];
}> = {
  endpoint: /:streamGenerateContent$/,
  tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations }) => loaded(functionDeclarations)),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse?.response ?? []))
      .map(({ output, error }) => plain(output ?? error)),
  reply(call, id) {
    const part = call ? { functionCall: { id, name: call.name, args: call.input } } : { text: 'Done.' };
    const candidate = { content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    return `data: ${JSON.stringify({ candidates: [candidate] })}\n\n`;
  },
};

export const protocols = { chat, messages, responses, gemini };
export type ProtocolName = keyof typeof protocols;
