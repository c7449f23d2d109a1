/** Looks up a path's row by its whole file name, or else by its extension. `files` lists both, extensions with a dot. */
export function byFileName<Row extends { files: string }>(rows: readonly Row[]): (path: string) => Row | undefined {
  const table = new Map(rows.flatMap((row) => row.files.split(/\s+/).map((file) => [file, row] as const)));
  return (path) => {
    const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    return table.get(name) ?? table.get(name.slice(Math.max(0, name.lastIndexOf('.'))).toLowerCase());
  };
}
