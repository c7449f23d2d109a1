// Usage: npm run generate
import fs from 'node:fs';
import path from 'node:path';
import { generatedFiles } from './generated';
import { projectRoot, runScript } from './project';

runScript(async () => {
  for (const [file, text] of await generatedFiles()) fs.writeFileSync(path.join(projectRoot, file), text);
});
