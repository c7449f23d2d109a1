// The other end of ../extensionHost.ts. Each line on the socket is one call, or one reply, as JSON.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

/** tsx wraps named functions in a `__name` helper, which a function's source text mentions but does not hold. */
function compile(source) {
  return new Function('__name', `return ${source};`)((fn) => fn);
}

async function answer({ id, source, args }) {
  try {
    const value = await compile(source)(vscode, ...args.map((argument) => argument.value));
    return JSON.stringify({ id, value });
  } catch (error) {
    return JSON.stringify({ id, error: { name: error?.name, message: error?.message ?? String(error) } });
  }
}

exports.activate = function activate(context) {
  const socket = connect(process.env.AGENT_GREP_DRIVER);
  context.subscriptions.push({ dispose: () => socket.destroy() });
  createInterface({ input: socket })
    .on('line', async (line) => socket.write(`${await answer(JSON.parse(line))}\n`))
    .on('error', () => socket.destroy());
};
