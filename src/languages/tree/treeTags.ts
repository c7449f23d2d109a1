import type { Node } from '@vscode/tree-sitter-wasm';
import type { Pace } from '../../core/pace';
import type { Grammar } from '../languages';
import { Grade, gradeOf } from '../kinds';
import { definitionAt, definitionTag, referenceAt, withScopes } from '../lexicalTags';
import { matchesAt } from '../lexical/shapes';
import { rewriteMacros } from './macros';
import type { Parsed, Parsers } from './parser';
import { prune, type Keep, type Pruning } from './pruning';
import { nearest, regionsOf, scopeIn, type Region } from './regions';
import type { Place, Source, Wanted } from '../source';
import { scopeOf, type Tag } from '../tags';

/** A tree takes about 40 bytes for each character, and wasm memory is never given back. */
const MAX_PARSED = 400_000;
const NAME_NODE = /identifier|^(?:name|constant|label_name|primitive_type|\w+_variable|metavariable|\w+_symbol)$/;
const BLANKS = / +/y;
/** What follows these is a file's name or free text. */
const NOT_CODE = /^\s*#\s*(?:(?:include|import)\s*<|(?:error|warning|region|endregion|pragma mark)\s)/;

/** Tags by tree-sitter. Undefined if the file cannot be parsed in the memory that there is. */
export async function treeTags(
  source: Source,
  grammar: Grammar,
  wanted: Wanted,
  parsers: Parsers,
  pace: Pace,
): Promise<Tag[] | undefined> {
  const places = typeof wanted === 'string' ? undefined : source.places(wanted);
  // C has no functions inside functions, and each body that is parsed is a chance for a macro to cause a parse error.
  const isWhole = wanted === 'definitions' && grammar.macros !== 'c';
  const pruned = isWhole ? [] : prune(source, grammar, rowsToKeep(source, wanted, places));
  // An error may come from a misjudged body, so the whole file is parsed next. In C, errors are the normal state.
  const canRetry = grammar.macros !== 'c' && source.text.length <= MAX_PARSED && pruned.includes('');
  const attempt = async (pruning: Pruning, isLast: boolean): Promise<Tag[] | undefined> => {
    const text = textToParse(source, grammar, pruning);
    if (text.length > MAX_PARSED) return undefined;
    return parsers.parse(grammar, text, pace, async (parsed) =>
      parsed.root.hasError && !isLast ? undefined : new TreeReader(source, grammar, parsed, text).tags(places, pace),
    );
  };
  return (await attempt(pruned, !canRetry)) ?? (canRetry ? attempt([], true) : undefined);
}

function rowsToKeep(source: Source, wanted: Wanted, places: Place[] | undefined): Keep {
  if (typeof wanted === 'string' || !places) return { rows: [], members: 'all' };
  const rows = places.map((place) => place.row);
  if (!wanted.definitionsOnly) return { rows, members: [] };
  const mayDefine = ({ row, column, name }: Place): boolean =>
    /^\s*(?:=(?!=)|:(?![=:]))|^\(.*\{\s*$/.test(source.codeLines[row].substr(column + name.length, 200)) ||
    definitionAt(source, row, column)?.name === name;
  return { rows: places.filter(mayDefine).map((place) => place.row), members: rows };
}

function textToParse(source: Source, grammar: Grammar, pruning: Pruning): string {
  const join = (lines: string[]): string => lines.map((line, row) => pruning[row] ?? line).join('\n');
  const text = join(source.lines);
  return grammar.macros ? rewriteMacros(grammar.macros, source.path, text, join(source.codeLines)) : text;
}

/** Reads the tags out of one tree. */
class TreeReader {
  private readonly root: Node;
  private readonly regions: Region[];
  private readonly rowStarts = [0];

  constructor(
    private readonly source: Source,
    private readonly grammar: Grammar,
    parsed: Parsed,
    private readonly text: string,
  ) {
    this.root = parsed.root;
    this.regions = regionsOf(parsed, source);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.rowStarts.push(at + 1);
  }

  async tags(places: Place[] | undefined, pace: Pace): Promise<Tag[]> {
    const rows = places ? [...new Set(places.map((place) => place.row))] : [...this.rowStarts.keys()];
    const parsed = this.regions.flatMap(({ role, tag }) => (role === 'definition' && tag ? [tag] : []));
    const macros = this.grammar.macros === 'c' ? rows.flatMap((row) => this.macroOn(row) ?? []) : [];
    const definitions = [...parsed, ...macros, ...this.recovered(rows, parsed)];
    if (!places) return definitions;

    const defined = new Map(definitions.map((tag) => [`${tag.line}:${tag.column}`, tag]));
    const tags: Tag[] = [];
    let next = 0;
    for (const place of places) {
      if (pace.due) await pace.rest();
      const index = this.rowStarts[place.row] + place.column;
      // A name that was erased, such as an export macro, belongs to the code after it.
      const at = matchesAt(BLANKS, this.text, index) ? BLANKS.lastIndex : index;
      while (next < this.regions.length && this.regions[next].start <= at) next++;
      const region = nearest(this.regions[next - 1], (outer) => index < outer.end);
      const definition = defined.get(`${place.row + 1}:${place.column}`);
      const tag = definition?.name === place.name ? definition : this.reference(place, index, region);
      if (tag) tags.push(tag);
    }
    return tags;
  }

  private reference(place: Place, index: number, region: Region | undefined): Tag | undefined {
    const { source } = this;
    let kind = nearest(region, (outer) => outer.role === 'import') && 'import';
    let scope = scopeIn(region);
    if (this.text.startsWith(place.name, index)) {
      const type = this.root.descendantForIndex(index, index + 1)?.type ?? '';
      // Either reader may be wrong, so a name is left out only if neither takes it for code. Only the tree knows JSX.
      const isProse = type === 'jsx_text' && !this.root.hasError;
      if (isProse || !(NAME_NODE.test(type) || source.mayBeUse(place))) return undefined;
      if (type === 'type_identifier') kind ??= 'type';
    } else {
      // The name was rewritten, so the tree knows nothing of it.
      const line = source.codeLines[place.row];
      if (!source.mayBeUse(place) || NOT_CODE.test(line.slice(0, place.column + 1))) return undefined;
      const macro = this.macroAround(place.row);
      if (macro) scope = scopeOf(macro);
    }
    return { ...referenceAt(source, place, kind), scope };
  }

  private macroOn(row: number): Tag | undefined {
    const { codeLines, lines } = this.source;
    const found = codeLines[row].includes('define') ? definitionAt(this.source, row) : undefined;
    if (found?.kind !== 'macro') return undefined;
    let last = row;
    while (last + 1 < lines.length && /\\\r?$/.test(lines[last].slice(-2))) last++;
    const isGuard = /_H(?:PP)?_*$/.test(found.name) && !codeLines[row].slice(found.start + found.name.length).trim();
    return { ...definitionTag(row, found), endLine: last + 1, local: isGuard };
  }

  private macroAround(row: number): Tag | undefined {
    let first = row;
    while (first > 0 && /\\\r?$/.test(this.source.lines[first - 1].slice(-2))) first--;
    const macro = this.macroOn(first);
    return macro?.endLine === macro?.line ? undefined : macro;
  }

  /** Definitions that the lexical rules are sure of, on rows where the parser met an error and found none. */
  private recovered(rows: number[], parsed: Tag[]): Tag[] {
    if (!this.root.hasError) return [];
    const taken = new Set(parsed.map((tag) => tag.line - 1));
    const tags: Tag[] = [];
    for (const row of rows) {
      if (taken.has(row) || this.rowStarts[row + 1] - this.rowStarts[row] === 1) continue;
      const found = definitionAt(this.source, row);
      if (!found || gradeOf(found) !== Grade.defines || found.kind === 'module') continue;
      const index = this.rowStarts[row] + found.start;
      if (this.text.startsWith(found.name, index) && this.isMisread(index)) tags.push(definitionTag(row, found));
    }
    return withScopes(this.source, tags);
  }

  /** Whether the top-level item at this index holds an error. */
  private isMisread(index: number): boolean {
    return this.root.isError || (this.root.firstChildForIndex(index)?.hasError ?? false);
  }
}
