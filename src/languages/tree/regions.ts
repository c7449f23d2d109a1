import type { Node, QueryMatch } from '@vscode/tree-sitter-wasm';
import { lastName } from '../identifiers';
import { isCallable, isContainer } from '../kinds';
import type { Parsed } from './parser';
import type { Source } from '../source';
import { scopeOf, type Tag } from '../tags';

/** A stretch of the parsed text. One with a tag is a definition, or a block that names the owner of its members. */
export interface Region {
  start: number;
  end: number;
  role: 'definition' | 'block' | 'local' | 'import';
  tag?: Tag;
  /** Where its name starts in the parsed text. */
  nameAt?: number;
  parent?: Region;
}

/** Inside a function these are local variables, or their like. */
const LOCAL_KINDS = new Set(['variable', 'constant', 'declaration', 'key']);

/** The regions of a tree, outer before inner, with each definition's kind, owner and scope settled by its place. */
export function regionsOf({ root, query }: Parsed, source: Source): Region[] {
  const named = new Map<number, Region>();
  const regions: Region[] = [];
  for (const match of query.matches(root).sort((a, b) => a.patternIndex - b.patternIndex)) {
    const region = regionOf(match, source);
    if (!region || (region.nameAt !== undefined && named.has(region.nameAt))) continue;
    if (region.nameAt !== undefined) named.set(region.nameAt, region);
    regions.push(region);
  }
  regions.sort((a, b) => a.start - b.start || b.end - a.end || Number(!!a.tag) - Number(!!b.tag));
  const kept: Region[] = [];
  const members = new Set<string>();
  for (const region of regions) {
    region.parent = nearest(kept.at(-1), (outer) => holds(outer, region));
    if (!region.tag || settle(region, region.tag, members)) kept.push(region);
  }
  return kept;
}

/** Names that share a range, as in `var a, b int`, are siblings. */
function holds(outer: Region, inner: Region): boolean {
  return outer.end >= inner.end && !(outer.tag && outer.start === inner.start && outer.end === inner.end);
}

function regionOf({ captures }: QueryMatch, source: Source): Region | undefined {
  let name: Node | undefined;
  let owner: string | undefined;
  let whole: { name: string; node: Node } | undefined;
  for (const capture of captures) {
    if (capture.name === 'name') name = capture.node;
    else if (capture.name === 'owner') owner = lastName(capture.node.text);
    else if (!capture.name.startsWith('_')) whole = capture;
  }
  if (!whole) return undefined;
  const { first, last } = extentOf(whole.node);
  const range = { start: first.startIndex, end: last.endIndex };
  if (!name) return { ...range, role: whole.name === 'import' ? 'import' : 'local' };

  const found = unwrap(name);
  const { row, column: start } = found.node.startPosition;
  const line = source.lines[row];
  // A sigil is no part of the name: `#private`, `:symbol`.
  const column = '#:'.includes(line[start]) ? start + 1 : start;
  const text = source.identifiers.at(line, column);
  if (whole.name === 'key' && text !== name.text) return undefined;
  if (!text || found.node.isMissing) return { ...range, role: 'local' };
  const end = last.endPosition;
  const tag: Tag = {
    line: row + 1,
    column,
    name: text,
    kind: found.isFunction && whole.name !== 'function' && whole.name !== 'type' ? kindOfPrototype(name) : whole.name,
    startLine: first.startPosition.row + 1,
    endLine: Math.max(row + 1, end.column === 0 ? end.row : end.row + 1),
    owner: /^(?:this|exports|window|globalThis)$/.test(owner ?? '') ? undefined : (owner ?? found.owner),
  };
  return { ...range, role: whole.name === 'block' ? 'block' : 'definition', tag, nameAt: found.node.startIndex };
}

/** Nodes that put decorators, modifiers or a type around a definition. */
const WRAPPER =
  /^(?:decorated_definition|export_statement|(?:template|ambient|lexical|variable|(?:event_)?field|constant|const|property)_declaration)$/;
const DECORATOR = /^(?:decorator|attribute_item)$/;

/** The first and last nodes of a definition, with its decorators and all of its signature. */
function extentOf(definition: Node): { first: Node; last: Node } {
  let last = definition;
  for (let outer; (outer = last.parent) && WRAPPER.test(outer.type); last = outer) {
    // Each of several names in one declaration keeps its own range, as does each member of a Go group.
    if (last.type === 'const_spec') break;
    if ([last.previousNamedSibling, last.nextNamedSibling].some((other) => other?.type === last.type)) break;
  }
  let first = last;
  for (let node = last.previousNamedSibling; node; node = node.previousNamedSibling) {
    if (DECORATOR.test(node.type)) first = node;
    else if (!node.isExtra) break;
  }
  return { first, last };
}

/** `void load() {};` is also a variable with an empty initializer, and the C++ grammar prefers that reading. */
function kindOfPrototype(declarator: Node): string {
  return declarator.childForFieldName('value')?.type === 'initializer_list' ? 'function' : 'declaration';
}

/** Finds the name in a declarator such as `*Store::load(int)`, or a type such as `&Store<T>`. */
function unwrap(outer: Node): { node: Node; owner?: string; isFunction: boolean } {
  let node = outer;
  let owner: string | undefined;
  let isFunction = false;
  while (node.namedChildCount > 0) {
    const { type } = node;
    if (type === 'operator_cast' || type === 'operator_name') break;
    if (type === 'qualified_identifier') owner = lastName(node.childForFieldName('scope')?.text ?? '');
    if (/^(?:function|pointer|array|reference)_declarator$/.test(type)) isFunction = type === 'function_declarator';
    const inner =
      node.childForFieldName('declarator') ?? node.childForFieldName('name') ?? node.childForFieldName('type');
    node = inner ?? (node.lastNamedChild as Node);
  }
  return { node, owner, isFunction };
}

/** The nearest region that `test` accepts, starting with this one. */
export function nearest(region: Region | undefined, test: (region: Region) => boolean): Region | undefined {
  let found = region;
  while (found && !test(found)) found = found.parent;
  return found;
}

const isCode = ({ role, tag }: Region): boolean => role === 'local' || (!!tag && isCallable(tag.kind));
const isHolder = ({ role, tag }: Region): boolean => !!tag && (role === 'block' || isContainer(tag.kind));

/** A value counts if it has several lines, and is not part of a function or of another value. */
function isScope(region: Region): boolean {
  const { tag, parent } = region;
  if (!tag || isCode(region) || isHolder(region)) return tag !== undefined;
  return tag.kind !== 'key' && tag.endLine !== tag.startLine && (!parent || isHolder(parent));
}

/** The scope of something inside this region. */
export function scopeIn(region: Region | undefined): Tag['scope'] {
  const tag = nearest(region, isScope)?.tag;
  return tag && scopeOf(tag);
}

/** Adjusts a definition to where it stands. False if it is no symbol there, as a function's own variable is not. */
function settle({ parent, role }: Region, tag: Tag, members: Set<string>): boolean {
  if (tag.kind !== 'alias' && nearest(parent, (outer) => outer.role === 'import')) return false;
  tag.scope = scopeIn(parent);
  if (role === 'block') return true;
  const around = nearest(parent, (outer) => isCode(outer) || isHolder(outer));
  const inCode = !!around && isCode(around);
  if (tag.kind === 'attribute') {
    // Of the assignments to `self.x`, the first in its class stands for the field.
    tag.kind = 'field';
    tag.scope = scopeIn(nearest(parent, isHolder));
    tag.owner = tag.scope?.name;
    return tag.owner !== undefined && isNew(members, `${tag.owner}.${tag.name}`);
  }
  if (inCode && LOCAL_KINDS.has(tag.kind)) return false;
  if (tag.kind === 'key') {
    // Directly in a class, it is an option of a decorator.
    if (parent && isHolder(parent)) return false;
    tag.owner = parent?.tag?.name;
  }
  tag.local = !!nearest(parent, (outer) => !!outer.tag && isCallable(outer.tag.kind));
  if (around && !inCode) tag.owner ??= around.tag?.name;
  if (tag.owner === undefined) return true;
  const isMember = around?.tag?.kind !== 'module';
  if (tag.kind === 'function' && isMember) tag.kind = 'method';
  else if (tag.kind === 'variable' && isMember) tag.kind = 'field';
  if ((tag.name === tag.owner || tag.name === 'constructor') && tag.kind === 'method') tag.kind = 'constructor';
  if (tag.kind === 'field') members.add(`${tag.owner}.${tag.name}`);
  return true;
}

function isNew(seen: Set<string>, key: string): boolean {
  return seen.size < seen.add(key).size;
}
