import http from 'node:http';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback';

export interface ToolCall {
  name: string;
  input: object;
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters?: object;
}

/** The parts of an OpenAI chat request that the tests read. */
export interface ChatRequest {
  model: string;
  messages: { role: string; content?: string | { text?: string }[] | null; tool_call_id?: string }[];
  /** A `custom` tool takes free text, as GPT's `apply_patch` does. */
  tools?: ({ function: ToolDefinition } | { custom: ToolDefinition })[];
}

export interface ScriptedModel {
  /** Its entry in the editor's chatLanguageModels.json. */
  provider: object;
  /** Gives the call with which it replies to a request that offers tools. Without one it says "Done." */
  script: (request: ChatRequest) => ToolCall | undefined;
  /** Each request that offered tools. The editor's side requests, such as for a title, offer none. */
  requests: ChatRequest[];
  close(): void;
}

export const modelVendor = 'customendpoint';

/** A harness chooses its tools and its system prompt by the model's id. The one model is listed under each of these. */
export const modelIds = { Claude: 'claude-sonnet-4.6', GPT: 'gpt-5.5' };
export type ToolSet = keyof typeof modelIds;
export const toolSets = Object.keys(modelIds) as ToolSet[];

/** A chat model on loopback that speaks OpenAI's streaming protocol, and needs no account. */
export async function startModel(): Promise<ScriptedModel> {
  const requests: ChatRequest[] = [];
  const { url, close } = await serveOnLoopback(
    http.createServer(async (request, response) => {
      const body = (await json(request)) as ChatRequest;
      const offersTools = Boolean(body.tools?.length);
      if (offersTools) requests.push(body);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(chatReply(offersTools ? model.script(body) : undefined, `call_${requests.length}`));
    }),
  );
  const models = Object.entries(modelIds).map(([name, id]) => ({
    id,
    name,
    url: `${url}/v1/chat/completions`,
    toolCalling: true,
    vision: false,
    maxInputTokens: 400_000,
    maxOutputTokens: 16_000,
  }));
  const provider = { name: 'Scripted', vendor: modelVendor, models };
  const model: ScriptedModel = { provider, script: () => undefined, requests, close };
  return model;
}

/** The event stream of a reply that makes this call, or else says "Done." */
export function chatReply(call: ToolCall | undefined, id: string): string {
  const invocation = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const says = call ? { tool_calls: [{ index: 0, id, type: 'function', function: invocation }] } : { content: 'Done.' };
  const choices = [
    { index: 0, delta: { role: 'assistant', ...says } },
    { index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
  ];
  const chunks = choices.map((choice) => ({
    id,
    object: 'chat.completion.chunk',
    model: 'scripted',
    choices: [choice],
  }));
  return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}
