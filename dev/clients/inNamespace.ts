// The first process in the namespaces. It reads a job from stdin, serves the scripted model while the job's command runs,
// and prints the outcome. When it ends, the kernel ends whatever the command left running.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { json, text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { serveOnLoopback } from '../editor/loopback';
import type { ToolCall } from '../editor/model';
import { runScript } from '../project';
import { clients, type ClientName } from './clients';
import { protocols, type Protocol } from './protocols';

export interface Job {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** Makes the command a session of this client, in which the model makes these calls in order. */
  session?: { client: ClientName; calls: ToolCall[] };
}

export interface Outcome {
  /** Null if it ran out of time. */
  status: number | null;
  /** Both of its streams. */
  output: string;
  /** The tools that the first request had loaded. */
  tools: string[];
  /** What the model got for each call. */
  results: string[];
}

const timeLimitMs = 240_000;

function requireLoopbackOnly(): void {
  // Unlike Node's own list, this has the interfaces that are down too.
  const rows = fs.readFileSync('/proc/self/net/dev', 'utf8').trim().split('\n').slice(2);
  const others = rows.map((row) => row.split(':')[0].trim()).filter((name) => name !== 'lo');
  if (others.length > 0) throw new Error(`No client is started where it could reach ${others.join(', ')}.`);
}

/** A model that makes one call in each turn, and records in `outcome` what it is sent. */
function scriptedModel(protocol: Protocol<never>, calls: ToolCall[], outcome: Outcome): http.Server {
  let replies = 0;
  return http.createServer(async (request, response) => {
    const body = await text(request);
    if (!protocol.endpoint.test(request.url!.split('?')[0])) return response.writeHead(404).end();
    const parsed = JSON.parse(body) as never;
    const tools = protocol.tools(parsed);
    // A side request, such as for a title, offers no tools.
    const isTurn = tools.length > 0;
    if (isTurn && outcome.tools.length === 0) outcome.tools = tools;
    // Each result is kept as it was first sent, since a client may shorten older ones.
    if (isTurn) outcome.results.push(...protocol.results(parsed).slice(outcome.results.length));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(protocol.reply(isTurn ? calls[outcome.results.length] : undefined, `call_${++replies}`));
  });
}

runScript(async () => {
  requireLoopbackOnly();
  const { command, cwd, env, session } = (await json(process.stdin)) as Job;
  const [program, ...args] = command;
  const outcome: Outcome = { status: null, output: '', tools: [], results: [] };
  if (session) {
    const client = clients[session.client];
    const { url } = await serveOnLoopback(scriptedModel(protocols[client.protocol], session.calls, outcome));
    const launch = client.launch(url);
    args.unshift(...launch.args);
    Object.assign(env, launch.env);
  }

  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: timeLimitMs,
    killSignal: 'SIGKILL',
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => (outcome.output += chunk));
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  [outcome.status] = (await once(child, 'exit')) as [number | null];
  // A process that it left behind may hold its pipes open.
  await Promise.race([closed, setTimeout(1000)]);
  process.stdout.write(JSON.stringify(outcome), () => process.exit());
});
