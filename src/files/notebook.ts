/** A Jupyter notebook as the editor shows it: its cells' sources and text outputs, in place of its JSON. */
import { stripVTControlCharacters } from 'node:util';
import { decodeHTML } from 'entities/decode';
import { findNodeAtLocation, parseTree, type Node, type ParseError } from 'jsonc-parser';

/** Where a line of a notebook's text comes from. All count from 1. */
export interface CellPlace {
  /** In the file's JSON. */
  line: number;
  cell: number;
  /** In the cell's source. A line of output has none. */
  cellLine: number | undefined;
  isCode: boolean;
}

export interface Notebook {
  /** Each cell's source and then its outputs. Every line has a line end. */
  text: string;
  /** One for each line of the text. */
  places: CellPlace[];
  /** That of a source file in the kernel's language. */
  extension: string;
}

export const NOTEBOOK_EXTENSION = '.ipynb';

/** For a notebook that names its language and no extension, where the two differ. */
const EXTENSIONS: Record<string, string> = {
  ...{ python: 'py', python3: 'py', julia: 'jl', javascript: 'js', typescript: 'ts', ruby: 'rb', rust: 'rs' },
  ...{ 'c#': 'cs', csharp: 'cs', 'c++': 'cpp', kotlin: 'kt', bash: 'sh', elixir: 'ex' },
};

const NOT_JSON = /(?:NaN|-?Infinity)(?=,?\r?$)/gm;
const INLINE_PICTURE = /(?<=;base64,)[\w+/=]{100,}/g;
const MARKUP = /<(script|style)\b.*?(?:<\/\1>|$)|<[a-z/!][^<>]*>/gis;
/** What IPython gives as plain text for a value that only has a richer form. */
const PLACEHOLDER = /^<[\w.]+(?: object)?(?: at 0x\w+)?>$/;

/** IPython's ways to run another language, in a cell and in a line. */
const FOREIGN_CELL = /^\s*%%(?!time|capture|prun|debug)/;
const ESCAPED_LINE = /^\s*(?:\w+\s*=\s*)?(?:!(?!=)|%[a-z])/;
const MARKS = /['"`#]/g;

/** A line of text, and the offset in the JSON of the string in which it starts. */
type Line = [text: string, offset: number];

export function isNotebook(path: string): boolean {
  return path.slice(-NOTEBOOK_EXTENSION.length).toLowerCase() === NOTEBOOK_EXTENSION;
}

/** Undefined if the editor could not open it as a notebook, as with the marks of a merge conflict. */
export function parseNotebook(json: string): Notebook | undefined {
  const errors: ParseError[] = [];
  // Python writes these numbers, which JSON lacks. A string holds no raw line end, so none is touched.
  const root = parseTree(
    json.replace(NOT_JSON, (number) => '0'.padEnd(number.length)),
    errors,
  );
  // Format 3 has its cells in a worksheet, and calls a code cell's source its input.
  const cells = at(root, 'cells') ?? at(itemsOf(at(root, 'worksheets'))[0], 'cells');
  if (errors.length > 0 || cells?.type !== 'array') return undefined;
  const lineAt = lineCounter(json);
  const texts: string[] = [];
  const places: CellPlace[] = [];
  for (const [index, cell] of itemsOf(cells).entries()) {
    const source = linesOf(at(cell, 'source') ?? at(cell, 'input'));
    const isCode = stringAt(cell, 'cell_type') === 'code';
    for (const [row, [text, offset]] of [...source, ...itemsOf(at(cell, 'outputs')).flatMap(outputLines)].entries()) {
      const cellLine = row < source.length ? row + 1 : undefined;
      texts.push(text.replace(INLINE_PICTURE, '…'), '\n');
      places.push({ line: lineAt(offset), cell: index + 1, cellLine, isCode: isCode && cellLine !== undefined });
    }
  }
  return { text: texts.join('').toWellFormed(), places, extension: extensionOf(at(root, 'metadata')) };
}

/**
 * The text with all but the code cells' sources left blank. What is not in the kernel's language, or would run on into the
 * next cell, loses its quotes and comment marks, so that every name in it counts as used.
 */
export function codeOf({ text, places }: Notebook): string {
  const cells = new Map<number, number[]>();
  const lines = text.split('\n').map((line, row) => {
    if (!places[row]?.isCode) return '';
    if (!cells.get(places[row].cell)?.push(row)) cells.set(places[row].cell, [row]);
    return line;
  });
  for (const rows of cells.values()) {
    const source = rows.map((row) => lines[row]).join('\n');
    const isForeign = FOREIGN_CELL.test(source) || ['"""', "'''"].some((quote) => source.split(quote).length % 2 === 0);
    for (const row of rows) if (isForeign || ESCAPED_LINE.test(lines[row])) lines[row] = lines[row].replace(MARKS, ' ');
  }
  return lines.join('\n');
}

function outputLines(output: Node): Line[] {
  const data = at(output, 'data');
  const traceback = itemsOf(at(output, 'traceback')).flatMap((entry) => linesOf(entry));
  const error = traceback.length > 0 ? traceback : ['ename', 'evalue'].flatMap((key) => linesOf(at(output, key)));
  const lines = data ? dataLines(data) : [...linesOf(at(output, 'text')), ...error];
  return lines.map(([text, offset]) => [stripVTControlCharacters(text), offset]);
}

/** An output comes in several forms, of which the editor shows one. */
function dataLines(data: Node): Line[] {
  const isPicture = data.children?.some(({ children }) => String(children?.[0].value).startsWith('image/'));
  const plain = linesOf(at(data, 'text/plain'));
  const isPlaceholder = plain.length === 1 && (isPicture ? /^<.*>$/ : PLACEHOLDER).test(plain[0][0]);
  // Plain text of one line may be only a summary of a table.
  const isSummary = plain.length === 1 && linesOf(at(data, 'text/html')).length > 1;
  if (plain.length > 0 && !isPlaceholder && !isSummary) return plain;
  const typeset = [
    ...linesOf(at(data, 'text/markdown') ?? at(data, 'text/latex')),
    ...valuesOf(at(data, 'application/json')),
  ];
  const html = linesOf(at(data, 'text/html'));
  if (typeset.length > 0 || html.length === 0) return typeset.length > 0 || isPicture ? typeset : plain;
  const markup = html.map(([text]) => text).join('\n');
  return markup
    .replace(MARKUP, (tag) => tag.replace(/[^\n]+/g, /^<\/?(?:t[dh]|br|li|p|div)\b/i.test(tag) ? ' ' : ''))
    .split('\n')
    .map((text, row): Line => [decodeHTML(text).replaceAll('\n', ' ').trim(), html[row][1]])
    .filter(([text]) => text !== '');
}

/** Data that the editor shows as JSON, with a line for each value. */
function valuesOf(node: Node | undefined, key = ''): Line[] {
  if (node?.type === 'property') return valuesOf(node.children?.[1], `${JSON.stringify(node.children?.[0].value)}: `);
  if (!node?.children) return node ? [[key + JSON.stringify(node.value), node.offset]] : [];
  return [...(key ? [[key.trimEnd(), node.offset] as Line] : []), ...node.children.flatMap((child) => valuesOf(child))];
}

/** The format allows a text as one string, or as a list of strings to be joined. */
function linesOf(node: Node | undefined): Line[] {
  const lines: Line[] = [];
  let isOpen = false;
  for (const { type, offset, value } of node?.type === 'string' ? [node] : itemsOf(node)) {
    for (const part of type === 'string' && value ? (value as string).split(/(?<=\n)/) : []) {
      if (isOpen) lines[lines.length - 1][0] += part;
      else lines.push([part, offset]);
      isOpen = !part.endsWith('\n');
    }
  }
  return lines.map(([text, offset]) => [text.replace(/\r?\n$/, ''), offset]);
}

function extensionOf(metadata: Node | undefined): string {
  const stated = stringAt(metadata, 'language_info', 'file_extension');
  const named = stringAt(metadata, 'language_info', 'name') ?? stringAt(metadata, 'kernelspec', 'language');
  // The editor too takes a notebook that names no language for Python.
  const name = (named ?? 'python').toLowerCase();
  return stated?.startsWith('.') ? stated : `.${Object.hasOwn(EXTENSIONS, name) ? EXTENSIONS[name] : name}`;
}

/** Offsets are asked for nearly in order, so it counts on from the last one. */
function lineCounter(text: string): (offset: number) => number {
  const ends = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  let row = 0;
  return (offset) => {
    while (row < ends.length && ends[row] < offset) row++;
    while (row > 0 && ends[row - 1] > offset) row--;
    return row + 1;
  };
}

function at(node: Node | undefined, ...path: string[]): Node | undefined {
  return node && findNodeAtLocation(node, path);
}

function stringAt(node: Node | undefined, ...path: string[]): string | undefined {
  const found = at(node, ...path);
  return found?.type === 'string' ? (found.value as string) : undefined;
}

function itemsOf(node: Node | undefined): Node[] {
  return (node?.type === 'array' && node.children) || [];
}
