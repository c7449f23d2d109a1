import type { Scope } from '../core/result';

/** One name on one line. */
export interface Tag {
  /** 1-based. */
  line: number;
  column: number;
  name: string;
  kind: string;
  /** Only a definition has a range. It starts above `line` where decorators or a wrapped signature come first. */
  startLine?: number;
  endLine?: number;
  /** The type that a definition belongs to, or the name written in front of a reference. */
  owner?: string;
  /** A definition that nothing outside its function can refer to. */
  local?: boolean;
  scope?: Scope;
}

/** A definition as the scope of what it holds. */
export function scopeOf({ name, line, startLine = line, endLine = line }: Tag): Scope {
  return { name, start_line: startLine, end_line: endLine };
}

/** In the file's order, with one tag for each name on a line: its definition, or else its first use. */
export function onePerLine(tags: Tag[]): Tag[] {
  const chosen = new Map<string, Tag>();
  for (const tag of tags) {
    const key = `${tag.line} ${tag.name}`;
    const other = chosen.get(key);
    if (!other || (!other.endLine && (tag.endLine || other.kind === 'part'))) chosen.set(key, tag);
    // Uses with different qualifiers leave it open which the line is about.
    else if (!other.endLine && other.owner !== tag.owner) other.owner = undefined;
  }
  return [...chosen.values()].sort((a, b) => a.line - b.line || a.column - b.column);
}

const STRIDE = 11;
const OBJECT_BYTES = 200;

/** A file's tags as one array and one string: a fifth of the size of the objects, and no hold on the file's text. */
export class PackedTags {
  readonly length: number;
  private readonly cells: Int32Array;
  private readonly strings: string;

  constructor(tags: Tag[]) {
    const ids = new Map([['', 0]]);
    const id = (text: string | undefined): number =>
      text === undefined ? -1 : (ids.get(text) ?? ids.set(text, ids.size).size - 1);
    this.length = tags.length;
    this.cells = new Int32Array(tags.length * STRIDE);
    tags.forEach(({ line, column, name, kind, startLine = 0, endLine = 0, owner, local, scope }, index) => {
      const symbol = [line, column, id(name), id(kind), startLine, endLine, id(owner), local ? 1 : 0];
      this.cells.set([...symbol, id(scope?.name), scope?.start_line ?? 0, scope?.end_line ?? 0], index * STRIDE);
    });
    this.strings = [...ids.keys()].join('\n');
  }

  get bytes(): number {
    return OBJECT_BYTES + this.cells.byteLength + this.strings.length;
  }

  unpack(): Tag[] {
    const { cells } = this;
    const strings = this.strings.split('\n');
    const tags: Tag[] = [];
    for (let at = 0; at < cells.length; at += STRIDE) {
      const scope = strings[cells[at + 8]];
      tags.push({
        line: cells[at],
        column: cells[at + 1],
        name: strings[cells[at + 2]],
        kind: strings[cells[at + 3]],
        startLine: cells[at + 4] || undefined,
        endLine: cells[at + 5] || undefined,
        owner: strings[cells[at + 6]],
        local: cells[at + 7] === 1,
        scope: scope === undefined ? undefined : { name: scope, start_line: cells[at + 9], end_line: cells[at + 10] },
      });
    }
    return tags;
  }
}
