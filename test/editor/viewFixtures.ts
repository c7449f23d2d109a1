import fs from 'node:fs';
import path from 'node:path';
import { createWorkspace } from '../../dev/editor';
import { code, markdown, notebook, printed } from '../support/notebooks';

export const MARKUP = 'markup $(zap) [run](command:workbench.action.files.newUntitledFile) **bold**';

/** The workspace of the palette's and the tree's tests. */
export const viewFiles = {
  '.ignore': 'out/\n',
  '.env': 'loud=hunter2\n',
  'lab/n.ipynb': notebook([
    markdown('# The beaker'),
    ...Array.from({ length: 40 }, () => code('pass')),
    code('x = 1\nfill("beaker")', printed('a full beaker\n')),
  ]),
  'out/bundle.js': 'buried();\n',
  'docs/notes.md': 'Call loadCart first.\nLOADCART is loud.\nloadCarts are many.\n',
  'src/app.ts': "import { loadCart } from './cart';\n\nfunction start() {\n  return loadCart(1);\n}\n",
  'src/cart.ts': '// Carts.\nexport function loadCart(id: number) {\n  return id;\n}\n',
  'text/$(zap).txt': `${MARKUP}\n`,
  'text/bom.txt': '\ufeffa pin\n',
  'text/crlf.txt': 'one\r\ntwo\r\nthe pin\r\n',
  'text/digits.txt': 'a 2\nb 2\n',
  'text/emoji.txt': '😀😀 é pin\n',
  'text/long.txt': `${'x '.repeat(2_000)}pin${' y'.repeat(2_000)}\n`,
  'text/twins.txt': 'twin\n\ntwin\n',
  'text/tall.txt': 'filler\n'.repeat(400),
  'many/a.txt': 'plenty\n'.repeat(1_500),
  'many/b.txt': 'plenty\n'.repeat(1_000),
  'slow.txt': 'tortoise\n',
};

/** A ripgrep that finds its matches and then, if the tortoise is among them, stays until it is released. */
export function slowRipgrep(): { command: string[]; held(): number[]; release(): void } {
  const script = `
    const fs = require('node:fs');
    const [rg, ...args] = process.argv.slice(2);
    const run = require('node:child_process').spawnSync(rg, args, { stdio: ['inherit', 'pipe', 'inherit'] });
    fs.writeSync(1, run.stdout);
    const slow = run.stdout.includes('slow.txt') && run.stdout.includes('tortoise');
    if (slow) fs.writeFileSync(__dirname + '/' + process.pid + '.pid', '');
    const leave = () => (!slow || !fs.existsSync(__dirname + '/gate')) && process.exit(run.status);
    leave();
    setInterval(leave, 20);`;
  const folder = createWorkspace({ 'slow.cjs': script, gate: '' });
  const alive = (pid: number): boolean => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };
  return {
    command: [process.execPath, path.join(folder, 'slow.cjs'), '${rg}'],
    held: () =>
      fs
        .readdirSync(folder)
        .map((name) => parseInt(name))
        .filter((pid) => pid > 0 && alive(pid)),
    release: () => fs.rmSync(path.join(folder, 'gate'), { force: true }),
  };
}
