/** The syntax tree of a ripgrep regex. Positions are UTF-16 offsets into its text. */

export interface Located {
  start: number;
  end: number;
}

export type SetItem =
  | { kind: 'range'; from: number; to: number }
  /** `\w`, `\p{Greek}` or `[:alpha:]`, as written. */
  | { kind: 'named'; text: string }
  /** A nested class or a set operation, which only ripgrep's own engine knows. */
  | { kind: 'compound' };

export interface SetNode extends Located {
  kind: 'set';
  negated: boolean;
  items: SetItem[];
  fold: boolean;
}

export type Assertion = '^' | '$' | 'A' | 'z' | 'b' | 'B' | 'start' | 'end' | 'start-half' | 'end-half';

export type Node =
  | SetNode
  | (Located &
      (
        | { kind: 'char'; char: string; fold: boolean }
        | { kind: 'dot'; newline: boolean }
        | { kind: 'assert'; name: Assertion }
        | { kind: 'backreference' }
        | { kind: 'flags' }
        | { kind: 'group'; role: 'capture' | 'plain' | 'lookaround' | 'atomic'; body: Node }
        | { kind: 'repeat'; min: number; max: number; lazy: boolean; body: Node }
        | { kind: 'sequence'; items: Node[] }
        | { kind: 'choice'; items: Node[] }
      ));

export class RegexError extends Error {
  constructor(
    readonly position: number,
    message: string,
  ) {
    super(message);
  }
}

/** Every node, each before its children, with its parent. */
export function* nodesOf(node: Node, parent?: Node): Generator<[node: Node, parent: Node | undefined]> {
  yield [node, parent];
  if ('body' in node) yield* nodesOf(node.body, node);
  else if (node.kind === 'sequence' || node.kind === 'choice')
    for (const item of node.items) yield* nodesOf(item, node);
}

/** The top-level alternatives, seen through groups that hold the whole pattern. */
export function branchesOf(node: Node): Node[][] {
  if (node.kind === 'choice') return node.items.flatMap(branchesOf);
  if (node.kind === 'group' && node.role !== 'lookaround') return branchesOf(node.body);
  if (node.kind !== 'sequence') return [[node]];
  const items = node.items.filter((item) => item.kind !== 'flags');
  return items.length === 1 ? branchesOf(items[0]) : [items];
}

/** Text as a regex that matches it, in ripgrep's syntax and PCRE2's. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

export interface Edit extends Located {
  text: string;
}

/** Applies replacements that do not overlap. */
export function edit(source: string, edits: Edit[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

/** Whether the pattern names this character here, alone or in a class. */
export function spells(node: Node, char: string): boolean {
  if (node.kind === 'char') return node.char === char;
  const code = char.charCodeAt(0);
  const isChar = (item: SetItem): boolean => item.kind === 'range' && item.from === code && item.to === code;
  return node.kind === 'set' && !node.negated && node.items.some(isChar);
}

/** Whether the node names `char`, and matches nothing but the characters in `within`. */
export function isOnly(node: Node, char: string, within: string): boolean {
  if (!spells(node, char)) return false;
  const inside = (code: number): boolean => within.includes(String.fromCodePoint(code));
  return (
    node.kind !== 'set' || node.items.every((item) => item.kind === 'range' && item.from === item.to && inside(item.to))
  );
}
