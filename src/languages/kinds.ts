/** The kinds of symbol, as the lexical rules and the tree-sitter queries both name them. */

/** How surely a line or a symbol defines a name. */
export const Grade = {
  none: 0,
  /** A heading of that name, or a definition of a longer name that holds the match. */
  definesLike: 1,
  /** A prototype or another declaration. */
  declares: 2,
  /** A constant, a variable or a field. */
  definesValue: 3,
  defines: 4,
} as const;

/** `keywords` are the words by which a search asks for one of the family, as in `def load`. */
const FAMILIES = {
  callable: {
    grade: Grade.defines,
    kinds: 'function method setter constructor rpc',
    keywords: 'def fn fun func function method sub',
  },
  type: {
    grade: Grade.defines,
    kinds: 'class enum interface protocol record struct trait type union object actor mixin message service table impl',
    keywords: 'class enum interface protocol record struct trait type union',
  },
  module: { grade: Grade.defines, kinds: 'module namespace', keywords: 'mod module' },
  macro: { grade: Grade.defines, kinds: 'macro', keywords: 'define macro_rules!' },
  value: {
    grade: Grade.definesValue,
    kinds: 'constant variable property alias',
    keywords: 'const let var val typedef',
  },
  dataMember: { grade: Grade.definesValue, kinds: 'field member key', keywords: '' },
  declaration: { grade: Grade.declares, kinds: 'declaration', keywords: '' },
  title: { grade: Grade.definesLike, kinds: 'heading file', keywords: '' },
};

export type Family = keyof typeof FAMILIES;

function familiesBy(column: 'kinds' | 'keywords'): ReadonlyMap<string, Family> {
  const families = Object.keys(FAMILIES) as Family[];
  return new Map(
    families.flatMap((family) => FAMILIES[family][column].match(/\S+/g)?.map((word) => [word, family]) ?? []),
  );
}

const KINDS = familiesBy('kinds');
export const KEYWORDS = familiesBy('keywords');

export const familyOf = (kind: string): Family | undefined => KINDS.get(kind);
export const isType = (kind: string): boolean => familyOf(kind) === 'type';
export const isCallable = (kind: string): boolean => familyOf(kind) === 'callable';
export const isDataMember = (kind: string): boolean => familyOf(kind) === 'dataMember';
/** What it holds are its members. */
export const isContainer = (kind: string): boolean => isType(kind) || familyOf(kind) === 'module';

/** How strongly a lexical definition or a tag defines its own name. A reference has `Grade.none`. */
export function gradeOf(symbol: { kind: string; line?: number; endLine?: number }): number {
  const isReference = symbol.line !== undefined && symbol.endLine === undefined;
  const family = isReference ? undefined : familyOf(symbol.kind);
  return family ? FAMILIES[family].grade : Grade.none;
}
