import { execFileSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';

/** The bundled ripgrep's file types, as JSON. They are kept as data because the fallback engine needs them too. */
export function fileTypesJson(): string {
  const lines = execFileSync(rgPath, ['--no-config', '--type-list'], { encoding: 'utf8' }).trim().split(/\r?\n/);
  const rows = lines.map((line) =>
    line
      .split(': ')
      .map((part) => JSON.stringify(part.replaceAll(', ', ' ')))
      .join(': '),
  );
  return `{\n  ${rows.join(',\n  ')}\n}\n`;
}
