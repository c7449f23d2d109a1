import fs from 'node:fs';
import path from 'node:path';
import { cacheFolder } from './project';

/** The stamp is written last, so an install that was interrupted starts again. */
export function installOnce(name: string, product: string, install: () => void): void {
  const stamp = path.join(cacheFolder, `.done-${name}`);
  if (fs.existsSync(stamp) && fs.existsSync(product)) return;
  console.error(`Installing ${name} into ${cacheFolder}. This happens once.`);
  fs.rmSync(stamp, { force: true });
  install();
  fs.writeFileSync(stamp, '');
}
