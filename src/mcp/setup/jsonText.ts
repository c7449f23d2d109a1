// The library's own `modify` lays out the neighbouring lines afresh and drops comments beside what it removes.
// These edits use its tree, and touch only the item and one comma.
import {
  createScanner,
  findNodeAtLocation,
  getNodePath,
  parse,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { lineEnd, splice, withLastLineEnded } from './splice';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, LENIENT);
  if (errors.length === 0) return value === undefined ? {} : value;
  const [{ error, offset }] = errors;
  throw new Error(`${printParseErrorCode(error)} on line ${text.slice(0, offset).split('\n').length}`);
}

/** Sets the value at a path, or removes it if `value` is undefined. An index past a list's end appends. */
export function editJson(text: string, keys: JSONPath, value: unknown): string {
  const root = parseTree(text, [], LENIENT);
  if (!root) return editJson(`${withLastLineEnded(text)}{}${lineEnd(text)}`, keys, value);
  const node = findNodeAtLocation(root, keys);
  if (node && value === undefined) return remove(text, node.parent?.type === 'property' ? node.parent : node);
  if (node) {
    const spansLines = !node.children || text.slice(node.offset, endOf(node)).includes('\n');
    const printed = spansLines ? print(text, value, indentAt(text, node.offset)) : JSON.stringify(value);
    return splice(text, node.offset, endOf(node), printed);
  }
  if (value === undefined) return text;
  const [parentKeys, key] = [keys.slice(0, -1), keys[keys.length - 1]];
  const parent = findNodeAtLocation(root, parentKeys);
  if (!parent) return editJson(text, parentKeys, typeof key === 'number' ? [value] : { [key]: value });
  if (parent.type !== (typeof key === 'number' ? 'array' : 'object')) {
    throw new Error(`${getNodePath(parent).join('.')} is not ${typeof key === 'number' ? 'a list' : 'an object'}`);
  }
  return append(text, parent, typeof key === 'number' ? '' : `${JSON.stringify(key)}: `, value);
}

function append(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  // After any comments, so that each stays with the item that it is about.
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const isInline = last && !text.slice(parent.offset, close).includes('\n');
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text);
  const item = isInline
    ? ` ${label}${JSON.stringify(value)}`
    : `${lineEnd(text)}${indent}${label}${print(text, value, indent)}`;
  if (!last) return splice(text, at, close, item + lineEnd(text) + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',');
}

function remove(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1] as Node | undefined;
  const ownComma = commaAfter(text, item);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, '');
  // The line break before it may end a comment, so it goes only if another follows.
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(item)));
  const before = rest.slice(0, item.offset);
  const start = (endsLine ? before.trimEnd() : before.replace(/(?<=\S)[ \t]+$/, '')).length;
  const without = splice(rest, start, endOf(item), '');
  const spareComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (spareComma !== undefined) return splice(without, spareComma, spareComma + 1, '');
  const isEmptied = start - 1 === item.parent?.offset && siblings.length === 1;
  return isEmptied ? without.slice(0, start) + without.slice(start).replace(/^\s+(?=[\]}])/, '') : without;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** A value in the layout of `text`, for a line with this indent. */
function print(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, undefined, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
}

const endOf = (node: Node): number => node.offset + node.length;
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
