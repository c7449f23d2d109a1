// Builds the npm package. npm runs this before it packs, and when it installs from Git.
import fs from 'node:fs';
import path from 'node:path';
import { npm } from '../dev/npm.mjs';
import { projectRoot, runScript } from '../dev/project';
import { build } from '../esbuild.mjs';
import { thirdPartyNotices } from './packaging/notices';

/**
 * To install from Git, npm runs `npm install` in a clone. In a global install that command is global too, so it puts a
 * link to the clone where the package belongs. npm would unpack the package through the link, and then delete the clone.
 */
function undoLinkToClone(): void {
  const isInnerInstall = process.env._PACOTE_NO_PREPARE_ !== undefined;
  if (isInnerInstall || !path.basename(projectRoot).startsWith('git-clone')) return;
  const place = path.join(npm(['root', '--global']).trim(), 'agent-grep');
  if (!fs.existsSync(place) || fs.realpathSync(place) !== fs.realpathSync(projectRoot)) return;
  fs.unlinkSync(place);
  // The link also took the place of the dependencies, which npm had unpacked by then.
  const packages = path.join('node_modules', '@vscode');
  for (const name of fs.readdirSync(path.join(projectRoot, packages)).filter((each) => each.startsWith('ripgrep')))
    fs.cpSync(path.join(projectRoot, packages, name), path.join(place, packages, name), { recursive: true });
}

runScript(async () => {
  undoLinkToClone();
  const dist = path.join(projectRoot, 'dist');
  const sources = await build(dist, { bundles: ['cli', 'engine', 'indexer'] });
  fs.writeFileSync(path.join(projectRoot, 'ThirdPartyNotices.txt'), thirdPartyNotices(dist, sources));
});
