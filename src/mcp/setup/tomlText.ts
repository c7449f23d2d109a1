// Edits by the parser's positions, so that every byte outside the edited key stays.
import { getStaticTOMLValue, parseTOML, type AST } from 'toml-eslint-parser';
import { lineEnd, splice, withLastLineEnded } from './splice';

type Keys = (string | number)[];
type TableNode = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

/** A table or a pair, with its whole path. */
interface Place<Node = TableNode | AST.TOMLKeyValue> {
  keys: Keys;
  node: Node;
}

export function parseToml(text: string): unknown {
  return getStaticTOMLValue(parseTOML(text));
}

/** Sets the value at a path, or removes it if `value` is undefined. */
export function editToml(text: string, keys: Keys, value: unknown): string {
  const places = placesIn(parseTOML(text).body[0], []);
  if (value === undefined) {
    // One table can be spread over several headers and dotted keys.
    const part = places.find((place) => startsWith(place.keys, keys));
    return part ? editToml(remove(text, part.node), keys, undefined) : text;
  }
  const existing = places.find((place) => place.keys.length === keys.length && startsWith(place.keys, keys))?.node;
  if (existing?.type === 'TOMLKeyValue') return splice(text, ...existing.value.range, print(value));

  const [nearest] = places
    .filter((place): place is Place<TableNode> => place.node.type !== 'TOMLKeyValue' && startsWith(keys, place.keys))
    .sort((a, b) => b.keys.length - a.keys.length);
  const pair = printPair(keys.slice(nearest.keys.length), value);
  const last = (nearest.node.body as AST.TOMLNode[]).findLast(({ type }) => type === 'TOMLKeyValue');
  if (nearest.node.type === 'TOMLInlineTable') {
    const at = last ? last.range[1] : nearest.node.range[0] + 1;
    return splice(text, at, at, last ? `, ${pair}` : pair);
  }
  if (typeof value === 'object' && value && !Array.isArray(value)) {
    const pairs = Object.entries(value).map(([key, item]) => printPair([key], item));
    const lines = [...(text === '' ? [] : ['']), `[${printKeys(keys)}]`, ...pairs, ''];
    return withLastLineEnded(text) + lines.join(lineEnd(text));
  }
  const at = endOfLine(text, (last ?? nearest.node).range[1]);
  return splice(text, at, at, lineEnd(text) + pair);
}

function placesIn(table: TableNode, keys: Keys): Place[] {
  const inside = table.body.flatMap((node): Place[] => {
    if (node.type === 'TOMLTable') return placesIn(node, node.resolvedKey);
    const whole = [...keys, ...getStaticTOMLValue(node.key)];
    return [{ keys: whole, node }, ...(node.value.type === 'TOMLInlineTable' ? placesIn(node.value, whole) : [])];
  });
  return [{ keys, node: table }, ...inside];
}

function remove(text: string, node: Place['node']): string {
  const [before, after] = [text.slice(0, node.range[0]), text.slice(node.range[1])];
  if (node.parent.type === 'TOMLInlineTable') {
    return /^\s*,/.test(after) ? before + after.replace(/^\s*, */, '') : before.replace(/, *$/, '') + after;
  }
  // Its lines go, and the blank line that set it apart.
  return before.replace(/[ \t]*$/, '').replace(/(?<=\n)\r?\n$/, '') + after.replace(/^[^\n]*\n?/, '');
}

function endOfLine(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

function print(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(print).join(', ')}]`;
  // JSON's strings, numbers and booleans are also TOML's.
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => printPair([key], item));
  return `{ ${pairs.join(', ')} }`;
}

const printPair = (keys: Keys, value: unknown): string => `${printKeys(keys)} = ${print(value)}`;
const printKeys = (keys: Keys): string =>
  keys.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join('.');
const startsWith = (keys: Keys, prefix: Keys): boolean => prefix.every((key, index) => keys[index] === key);
