// Builds the npm package. npm runs this before it packs, and when it installs from Git.
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot, runScript } from '../dev/project';
import { build } from '../esbuild.mjs';
import { thirdPartyNotices } from './packaging/notices';

runScript(async () => {
  const dist = path.join(projectRoot, 'dist');
  const sources = await build(dist, { bundles: ['cli', 'engine', 'indexer'] });
  fs.writeFileSync(path.join(projectRoot, 'ThirdPartyNotices.txt'), thirdPartyNotices(dist, sources));
});
