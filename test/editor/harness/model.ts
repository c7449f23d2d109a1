import http from 'node:http';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback';

export interface ToolCall {
  name: string;
  input: object;
}

/** The parts of an OpenAI chat request that the tests read. */
export interface ChatRequest {
  messages: { role: string; content?: string | { text?: string }[] | null; tool_call_id?: string }[];
  tools?: { function: { name: string; description: string; parameters?: object } }[];
}

export interface ScriptedModel {
  /** Its entry in the editor's chatLanguageModels.json. */
  provider: object;
  /** The calls that it has yet to make, one per request. With none left it says "Done." */
  script: ToolCall[];
  /** Each request that offered tools. The editor's side requests, such as for a title, offer none. */
  requests: ChatRequest[];
  close(): void;
}

export const modelSelector = { vendor: 'customendpoint', id: 'scripted' };

/** A chat model on loopback that speaks OpenAI's streaming protocol, and needs no account. */
export async function startModel(): Promise<ScriptedModel> {
  const script: ToolCall[] = [];
  const requests: ChatRequest[] = [];
  const { url, close } = await serveOnLoopback(
    http.createServer(async (request, response) => {
      const body = (await json(request)) as ChatRequest;
      const offersTools = Boolean(body.tools?.length);
      if (offersTools) requests.push(body);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(reply(offersTools ? script.shift() : undefined, `call_${requests.length}`));
    }),
  );
  const entry = {
    id: modelSelector.id,
    name: 'Scripted',
    url: `${url}/v1/chat/completions`,
    toolCalling: true,
    vision: false,
    maxInputTokens: 400_000,
    maxOutputTokens: 16_000,
  };
  return { provider: { name: 'Scripted', vendor: modelSelector.vendor, models: [entry] }, script, requests, close };
}

function reply(call: ToolCall | undefined, id: string): string {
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
