import fs from 'node:fs';
import path from 'node:path';

/** Linux gives up after as many. */
const MOST_LINKS = 40;

/**
 * Where a path leads, whether or not anything is there. A dangling link is followed as far as it goes,
 * so that what exists outside the workspace cannot be told from what does not.
 */
export function realPath(location: string, links = { left: MOST_LINKS }): string {
  try {
    return fs.realpathSync.native(location);
  } catch {
    const parent = path.dirname(location);
    if (parent === location) return location;
    const folder = realPath(parent, links);
    const joined = path.join(folder, path.basename(location));
    const target = links.left > 0 ? attempt(() => fs.readlinkSync(joined)) : undefined;
    if (target === undefined) return joined;
    links.left--;
    return realPath(path.resolve(folder, target), links);
  }
}

/** A file system call's result, or undefined if the file is gone or out of reach. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** What is at a path, without following a link there. */
export function statOf(location: string | Buffer): fs.Stats | undefined {
  return attempt(() => fs.lstatSync(location, { throwIfNoEntry: false }));
}
