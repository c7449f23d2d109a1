// Installs what the tests need beyond npm's packages. With everything in place it does nothing.
import { runScript } from '../dev/project';
import { installEditor } from '../dev/editor/setup';
import { requirePrograms } from '../dev/editor/systemPackages';

runScript(async () => {
  // One unit test runs ripgrep in a sandbox.
  if (process.platform === 'linux') requirePrograms({ bwrap: 'bubblewrap' });
  await installEditor();
});
