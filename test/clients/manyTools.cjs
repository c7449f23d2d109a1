// A server with enough tools to make a client defer them.
const { Server } = require('@modelcontextprotocol/server');
const { serveStdio } = require('@modelcontextprotocol/server/stdio');

const tools = Array.from({ length: 60 }, (_, n) => ({
  name: `spare_${n}`,
  description: 'Does nothing.',
  inputSchema: { type: 'object', properties: {} },
}));

serveStdio(() => {
  const server = new Server({ name: 'other', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools }));
  return server;
});
