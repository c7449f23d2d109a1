import { RE2JS } from 're2js';
import { GrepError } from '../../core/errors';
import type { Pattern } from '../../request/pattern';
import { nodesOf, spells, type Node, type SetItem, type SetNode } from '../../request/regex/tree';

/** RE2's `\w`, `\d` and `\s` are ASCII, and ripgrep's are Unicode. */
const CLASSES: Record<string, string> = {
  '\\w': '\\p{L}\\p{M}\\p{Nd}\\p{Nl}\\p{Pc}\\x{200c}\\x{200d}',
  '\\d': '\\p{Nd}',
  '\\s': '\\t-\\r\\x{85}\\p{Z}',
};
const NOT_WORD = `[^${CLASSES['\\w']}]`;

/** A pattern in RE2's syntax. Group 1 is the match. */
export interface Translation {
  regex: RE2JS;
  /** If it starts with a word boundary: the regex for later matches, which takes the character before each. */
  onward: RE2JS | undefined;
  /** It has a word boundary that RE2 judges by ASCII alone. */
  asciiBoundaries: boolean;
}

export function translate(pattern: Pattern): Translation {
  if (pattern.engine === 'pcre2') throw unsupported('look-around or back-references');
  const items = pattern.tree.kind === 'sequence' ? [...pattern.tree.items] : [pattern.tree];
  // A boundary at either end can take the character beside it, and so be judged by Unicode.
  const bounded = (edge: Node | undefined, inner: Node | undefined, side: string): boolean =>
    edge?.kind === 'assert' &&
    (edge.name === 'b' || edge.name === side) &&
    inner?.kind === 'char' &&
    /[\p{L}\d_]/u.test(inner.char);
  const left = bounded(items[0], items[1], 'start') && items.shift();
  const right = bounded(items.at(-1), items.at(-2), 'end') && items.pop();
  const body = items.map((item) => render(item, pattern)).join('');
  const source = `(${body})${right || pattern.word ? `(?:\\z|${NOT_WORD})` : ''}`;
  const startsWord = left || pattern.word;
  const nodes = items.flatMap((item) => [...nodesOf(item)]);
  try {
    return {
      regex: RE2JS.compile(startsWord ? `(?:\\A|${NOT_WORD})${source}` : source),
      onward: startsWord ? RE2JS.compile(NOT_WORD + source) : undefined,
      asciiBoundaries: nodes.some(([node]) => node.kind === 'assert' && /[bB]/.test(node.name)),
    };
  } catch (error) {
    throw unsupported(`this pattern (${(error as Error).message.split(':').slice(0, 2).join(':')})`);
  }
}

const ANCHORS: Record<string, string> = { '^': '(?m:^)', $: '(?m:$)', A: '\\A', z: '\\z', b: '\\b', B: '\\B' };

function render(node: Node, pattern: Pattern): string {
  // Only the line ends that such a pattern spells out may be crossed.
  const staysOnLine = pattern.reach !== 'multiline';
  switch (node.kind) {
    case 'char':
      return node.fold ? `(?i:${code(node.char.codePointAt(0) ?? 0)})` : code(node.char.codePointAt(0) ?? 0);
    case 'set':
      return `(?${node.fold ? 'i' : ''}:${renderSet(node, staysOnLine && !spells(node, '\n'))})`;
    case 'dot':
      return node.newline && !staysOnLine ? '(?s:.)' : pattern.crlf ? '[^\\r\\n]' : '[^\\n]';
    case 'assert':
      if (node.name in ANCHORS) return ANCHORS[node.name];
      throw unsupported('a start or end of word inside a pattern');
    case 'backreference':
      throw unsupported('back-references');
    case 'flags':
      return '';
    case 'group':
      return `(?:${render(node.body, pattern)})`;
    case 'repeat':
      return `(?:${render(node.body, pattern)}){${node.min},${node.max === Infinity ? '' : node.max}}${node.lazy ? '?' : ''}`;
    case 'sequence':
      return node.items.map((item) => render(item, pattern)).join('');
    case 'choice':
      return node.items.map((item) => render(item, pattern)).join('|');
  }
}

function renderSet({ items, negated }: SetNode, withoutNewline: boolean): string {
  const newline = withoutNewline ? '\\n' : '';
  const isInverse = (item: SetItem): boolean => item.kind === 'named' && /^\\[WDS]$/.test(item.text);
  const inverses = items.filter(isInverse).map((item) => CLASSES[item.kind === 'named' ? item.text.toLowerCase() : '']);
  const members = items
    .filter((item) => !isInverse(item))
    .map((item) => renderItem(item, withoutNewline && !negated))
    .join('');
  if (!negated)
    return [...(members ? [`[${members}]`] : []), ...inverses.map((inverse) => `[^${inverse}${newline}]`)].join('|');
  if (inverses.length === 0) return `[^${members}${newline}]`;
  throw unsupported('a negated class inside a negated class');
}

function renderItem(item: SetItem, withoutNewline: boolean): string {
  if (item.kind === 'compound') throw unsupported('nested classes, set operations or byte mode');
  if (item.kind === 'named') {
    const members = CLASSES[item.text] ?? item.text;
    return withoutNewline ? members.replace('\\t-\\r', '\\t\\x0b-\\r').replace('[:space:]', ' \\t\\x0b-\\r') : members;
  }
  const { from, to } = item;
  if (!withoutNewline || from > 10 || to < 10) return `${code(from)}-${code(to)}`;
  return (from < 10 ? `${code(from)}-\\t` : '') + (to > 10 ? `\\x0b-${code(to)}` : '');
}

function code(point: number): string {
  return `\\x{${point.toString(16)}}`;
}

function unsupported(what: string): GrepError {
  const cause = `ripgrep cannot serve this search, and the fallback engine cannot run ${what}`;
  return new GrepError('RipgrepUnavailable', cause, 'Use a simpler pattern, or reinstall the extension.');
}
