// Usage: npm run generate
import fs from 'node:fs';
import path from 'node:path';
import { generatedFiles } from '../dev/generated/files';
import { projectRoot, runScript } from '../dev/project';

runScript(async () => {
  for (const [file, text] of await generatedFiles()) fs.writeFileSync(path.join(projectRoot, file), text);
});
