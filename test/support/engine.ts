import { ENGINES, Project, type EngineName, type Setup } from '../../dev/engine';
import type { Files } from './files';

export * from '../../dev/engine';

/** Defines a suite once for each engine. */
export function underEachEngine(
  title: string,
  suite: (project: (files: Files | string, setup?: Setup) => Promise<Project>, engine: EngineName) => void,
) {
  for (const engine of ENGINES) {
    describe(`${title} (${engine})`, () => {
      afterEach(() => Project.closeAll());
      suite((files, setup) => Project.of(files, { ...setup, engine }), engine);
    });
  }
}
