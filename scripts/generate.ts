import fs from 'node:fs';
import { fileTypesJson } from './fileTypes';
import { modelDescription, publishedSchema } from './toolSchema';

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
Object.assign(manifest.contributes.languageModelTools[0], { modelDescription, inputSchema: publishedSchema() });
fs.writeFileSync('package.json', JSON.stringify(manifest, null, 2) + '\n');
fs.writeFileSync('src/request/ripgrepTypes.json', fileTypesJson());
