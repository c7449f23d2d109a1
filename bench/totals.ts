import fs from 'node:fs';
import path from 'node:path';
import { DeniedPaths } from '../src/access/denied';
import { paths } from '../src/files/paths';
import type { CountRow } from '../src/core/result';
import { NOISE } from '../src/engine/skipRules';
import { grep, type Editor } from '../dev/editor';

const denied = new DeniedPaths({ user: [], workspace: [] });

/** Why a call's counts differ from ripgrep's, file by file: each reason is the contract's, or starts with "unexplained". */
export async function differences(editor: Editor, folder: string, call: object, theirs: Map<string, number>) {
  const ours = new Map<string, number>();
  for (let more = true; more;) {
    const { result } = await grep(editor, { ...call, mode: 'count', limit: 2_000, offset: ours.size });
    for (const row of result.results as CountRow[]) ours.set(row.path, row.count);
    more = result.truncated;
  }
  const differing = [...new Set([...ours.keys(), ...theirs.keys()])].filter(
    (file) => ours.get(file) !== theirs.get(file),
  );
  const reasons = differing.map((file) => {
    const location = path.join(folder, file);
    const names = file.split('/');
    if (!ours.has(file) && denied.hasFile(paths.forGlobs(location))) return 'with a denied file left out';
    if (!ours.has(file) && names.some((name) => NOISE.includes(name))) return 'with a noise folder left out';
    if (!theirs.has(file) && names.some((name) => name.startsWith('.'))) return 'with a hidden file searched';
    const bytes = fs.readFileSync(location);
    if (bytes.includes(0)) return "with Git's rule for binary files";
    if (bytes.includes('\r\n') || bytes.toString().includes('\ufffd'))
      return 'with CRLF or undecodable bytes read as the editor shows them';
    return `unexplained: ${file} has ${ours.get(file) ?? 0}, not ${theirs.get(file) ?? 0}`;
  });
  return [...new Set(reasons)];
}
