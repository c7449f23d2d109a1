import { distance } from 'fastest-levenshtein';
import { isUnder, parentOf } from '../files/paths';
import { byText } from '../core/wording';

const SUGGESTED = 3;

/** Of these paths and their folders, the few that a path which does not exist most likely meant. */
export function nearestPaths(wanted: string, known: Iterable<string>): string[] {
  const all = new Set<string>();
  for (const path of known) for (let each = path; each !== '' && !all.has(each); each = parentOf(each)) all.add(each);
  const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, '');
  const name = nameOf(wanted).slice(0, 255);
  const stem = stemOf(name);
  const tolerance = Math.max(1, Math.floor(name.length / 3));
  const scored: [score: number, path: string][] = [];
  for (const path of all) {
    const other = nameOf(path);
    const isSibling = parentOf(path) === parentOf(wanted);
    let gap = Math.abs(other.length - name.length) <= tolerance ? distance(name, other) : Infinity;
    if (stemOf(other) === stem) gap = Math.min(gap, 1);
    else if (isSibling && stem.length >= 3 && other.includes(stem)) gap = Math.min(gap, tolerance);
    // The name counts most, and the way to it settles ties.
    if (gap <= tolerance)
      scored.push([
        gap + distance(wanted.slice(-255), path) / Math.max(wanted.length, path.length) - Number(isSibling) / 2,
        path,
      ]);
  }
  const nearest = scored.sort((a, b) => a[0] - b[0] || byText(a[1], b[1])).map(([, path]) => path);
  let folder = parentOf(wanted);
  while (folder !== '' && !all.has(folder)) folder = parentOf(folder);
  if (nearest.length > 0) return [...new Set([...nearest, folder])].filter(Boolean).slice(0, SUGGESTED);
  // With no likeness to go by, the largest folders at that place show how the project is laid out.
  const sizes = new Map<string, number>();
  for (const path of all) {
    const slash = isUnder(folder, path) ? path.indexOf('/', folder.length + 1) : -1;
    if (slash > 0) sizes.set(path.slice(0, slash), (sizes.get(path.slice(0, slash)) ?? 0) + 1);
  }
  const largest = [...sizes].sort((a, b) => b[1] - a[1] || byText(a[0], b[0])).map(([path]) => path);
  return [folder, ...largest].filter(Boolean).slice(0, 2 * SUGGESTED);
}
