import { onLinux, onWindows } from '../../dev/files';

export * from '../../dev/files';

/** For tests of what Windows lacks: pipes, permission bits, `sh`, and names with any character. */
export const itOnPosix = (title: string, test: Mocha.AsyncFunc) => (onWindows ? it.skip : it)(title, test);
export const itOnLinux = (title: string, test: Mocha.AsyncFunc) => (onLinux ? it : it.skip)(title, test);
