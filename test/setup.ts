// Installs what the tests need beyond npm's packages. With everything in place it does nothing.
import { runScript } from '../scripts/project';
import { installEditor } from './editor/harness/setup';
import { requirePrograms } from './editor/harness/systemPackages';

runScript(async () => {
  // One unit test runs ripgrep in a sandbox.
  if (process.platform === 'linux') requirePrograms({ bwrap: 'bubblewrap' });
  await installEditor();
});
