import { fileClass, type FileClass } from '../../languages/fileClass';

/** Plural only, since `com/example/` holds the real source of many a Java project. */
const SIDE_FOLDER = /(?:^|\/)(?:examples|samples|demos|benches|benchmarks|vendor|third[_-]party)\//i;

/** A file's class, with code that only shows, measures or accompanies the project counted as its tests are. */
export function standing(path: string): FileClass {
  return fileClass(path) || (SIDE_FOLDER.test(path) ? 1 : 0);
}
