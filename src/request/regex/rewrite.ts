import { branchesOf, edit, isOnly, nodesOf, RegexError, spells, type Edit, type Node, type SetItem } from './tree';

export interface Target {
  source: string;
  tree: Node;
  engine: 'default' | 'pcre2';
  reach: 'line' | 'crossing' | 'multiline';
  crlf: boolean;
}

/**
 * Respells a pattern so that ripgrep, which sees bytes, matches what it would match in the editor,
 * where CRLF is one line end and an undecodable byte is one character.
 */
export function forRipgrep(target: Target): { regex: string; decodes: boolean } {
  const nodes = [...nodesOf(target.tree)];
  const parents = new Map(nodes);
  const wide = nodes.map(([node]) => node).filter(matchesUndecodable);
  // Decoding slows a search by a third, so where it is safe a high byte is let through in its place.
  const decodes = wide.some((node) => target.engine === 'pcre2' || !canTakeByte(node, parents, target.tree));
  const edits = nodes.flatMap(([node, parent]): Edit[] => {
    const typed = target.source.slice(node.start, node.end);
    if (node.kind === 'sequence') return spacesIn(node, node.items);
    if (node.kind === 'repeat') return target.engine === 'pcre2' ? repeatForPcre(node, target.source) : [];
    let text = withLineEnds(node, parent, target.engine === 'pcre2' ? forPcre(node, typed) : typed, target);
    if (!decodes && matchesUndecodable(node)) text = `(?:${text}|(?-u:[\\x80-\\xff]))`;
    return text === typed ? [] : [{ start: node.start, end: node.end, text }];
  });
  // An argument cannot hold a NUL.
  const regex = edit(target.source, edits).replace(/\\[^\0]|\\?\0/gs, (piece) =>
    piece.endsWith('\0') ? '\\x00' : piece,
  );
  // In CRLF mode, PCRE2 is shown each line with its bare line feed, and could match in or after that.
  const seesLineFeed = target.engine === 'pcre2' && target.reach === 'line';
  return { regex: seesLineFeed ? `(?<!\\n)(?:${regex})` : regex, decodes };
}

/**
 * Makes one space of each stretch that the `x` flag leaves out. PCRE2 knows fewer kinds of white space, and a comment
 * at the end would swallow the `)` of the group that ripgrep puts around the pattern.
 */
function spacesIn(sequence: Node, items: Node[]): Edit[] {
  return [...items.map(({ start }) => start), sequence.end]
    .map((end, index) => ({ start: index === 0 ? sequence.start : items[index - 1].end, end, text: ' ' }))
    .filter(({ start, end }) => start < end);
}

/** Whether a class holds this code point. `names` matches the named classes that do. */
function holds({ items, negated }: Node & { kind: 'set' }, code: number, names: RegExp): boolean {
  if (items.some((item) => item.kind === 'compound')) return false;
  const inItem = (item: SetItem): boolean =>
    item.kind === 'range' ? item.from <= code && item.to >= code : item.kind === 'named' && names.test(item.text);
  return items.some(inItem) !== negated;
}

function matchesUndecodable(node: Node): boolean {
  return node.kind === 'set' ? holds(node, 0xfffd, /^\\[SWDP]/) : node.kind === 'dot' || spells(node, '\ufffd');
}

/** It must match every character outside ASCII, and never share one character's bytes with its like, as `..` could. */
function canTakeByte(node: Node, parents: Map<Node, Node | undefined>, tree: Node): boolean {
  const takesAll =
    node.kind === 'set' &&
    node.negated &&
    !node.fold &&
    node.items.every((item) => item.kind === 'range' && item.to < 0x80);
  if (node.kind !== 'dot' && !takesAll) return false;
  const parent = parents.get(node);
  if (parent?.kind === 'repeat' && parent.min !== 1) return parent.min === 0;
  const unit = parent?.kind === 'repeat' ? parent : node;
  const sequence = parents.get(unit);
  if (sequence?.kind !== 'sequence') return false;
  const next = sequence.items.at(sequence.items.indexOf(unit) + 1);
  return next ? next.kind === 'char' : branchesOf(tree).some((branch) => branch.at(-1) === unit);
}

function withLineEnds(node: Node, parent: Node | undefined, text: string, target: Target): string {
  const { reach, crlf } = target;
  const pcre = target.engine === 'pcre2';
  // Look-around could tell the middle of a CRLF from its start.
  const notInCrlf = pcre && crlf && reach !== 'line' ? '(?!(?<=\\r)\\n)' : '';
  if (node.kind === 'assert' && node.name === '$' && notInCrlf) return `(?:${notInCrlf}${text})`;
  if (node.kind === 'assert') return node.name === 'z' && reach === 'line' ? '(?m:$)' : text;
  // Only an optional one leaves CRLF mode on, and that mode refuses it.
  if (crlf && isOnly(node, '\r', '\r')) return '(?:)';
  const [takesLf, takesCr] = [matchesEnd(node, 10), matchesEnd(node, 13)];
  const without = (ends: string): string =>
    node.kind === 'dot' ? `[^${ends}]` : pcre ? `(?:(?![${ends}])${text})` : `[${text}&&[^${ends}]]`;
  if (reach === 'line') return pcre && takesLf ? without('\\n') : text;
  if (reach === 'crossing' && !spells(node, '\n')) return takesLf || takesCr ? without(crlf ? '\\r\\n' : '\\n') : text;
  // A run of any length crosses CRLF as it is, and a choice there would exhaust PCRE2's stack.
  const isFreeRun = takesLf && takesCr && parent?.kind === 'repeat' && parent.min === 0 && parent.max === Infinity;
  if (!crlf || isFreeRun || !(takesLf || takesCr)) return text;
  // The CR of a CRLF is never a character by itself. In CRLF mode a line starts after any other.
  const single = !takesCr ? text : pcre ? `(?!\\r\\n)${text}` : `${without('\\r')}|\\r(?m:^)`;
  return `(?:${takesLf ? `\\r\\n|${notInCrlf}` : ''}${single})`;
}

/** Whether the node is one character that may be a line feed (10) or a carriage return (13). */
function matchesEnd(node: Node, code: 10 | 13): boolean {
  if (node.kind === 'dot') return node.newline;
  if (node.kind !== 'set') return spells(node, String.fromCharCode(code));
  return holds(node, code, /^\\[sWDP]|:(?:space|cntrl|ascii|\^(?!space|cntrl|ascii))/);
}

const PCRE_BOUNDARIES: Record<string, string> = {
  start: '\\b(?=\\w)',
  end: '\\b(?<=\\w)',
  'start-half': '(?<!\\w)',
  'end-half': '(?!\\w)',
};

/** PCRE2 reads some of ripgrep's syntax as other things, without complaint. */
function forPcre(node: Node, typed: string): string {
  if (node.kind === 'assert') return PCRE_BOUNDARIES[node.name] ?? typed;
  if (node.kind === 'char') return /^\\[uUv]/.test(typed) ? memberForPcre(node.char.codePointAt(0) ?? 0) : typed;
  if (node.kind !== 'set' || /^\\[dswp]/i.test(typed)) return typed;
  // A class is written anew, since PCRE2 keeps its white space under the `x` flag.
  const members = node.items.map((item) => {
    if (item.kind === 'compound') {
      const cause = 'nested classes and set operations do not work beside look-around or back-references';
      throw new RegexError(node.start, cause);
    }
    if (item.kind === 'named') return item.text;
    return memberForPcre(item.from) + (item.to > item.from ? `-${memberForPcre(item.to)}` : '');
  });
  const set = `[${node.negated ? '^' : ''}${members.join('')}]`;
  // This option keeps `[:alpha:]` and its like to ASCII.
  return members.some((member) => member.startsWith('[:')) ? `(?aP:${set})` : set;
}

function memberForPcre(code: number): string {
  const char = String.fromCodePoint(code);
  return /[\p{L}\p{N}_]/u.test(char) ? char : `\\x{${code.toString(16)}}`;
}

/** PCRE2 has no repetition of a repetition, and takes `a+ ?` for `a+?`. Its own possessive `a++` is left to it. */
function repeatForPcre({ body, end }: Node & { kind: 'repeat' }, source: string): Edit[] {
  const typed = source.slice(body.end, end);
  const text = typed.replace(/\p{White_Space}|#[^\n]*/gu, '');
  if (body.kind !== 'repeat' || typed === '+') return [{ start: body.end, end, text }];
  return [
    { start: body.start, end: body.start, text: '(?:' },
    { start: body.end, end, text: `)${text}` },
  ];
}
