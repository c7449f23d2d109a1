/** Enclosing scopes according to tree-sitter. It shares no rule with the code that it judges. */
import path from 'node:path';
import { Language, type Node, Parser } from '@vscode/tree-sitter-wasm';
import type { Scope } from '../src/core/result';

const WASM = path.dirname(require.resolve('@vscode/tree-sitter-wasm'));

const ECMASCRIPT = `function_declaration generator_function_declaration function_expression generator_function
  arrow_function method_definition class class_declaration abstract_class_declaration interface_declaration
  enum_declaration type_alias_declaration`;
const C =
  'function_definition class_specifier struct_specifier union_specifier enum_specifier type_definition ' +
  'alias_declaration';

/** Language, grammar, extensions, and the nodes that are functions, methods or types. */
const GRAMMARS = [
  ['TypeScript', 'typescript', '.ts .mts .cts', ECMASCRIPT],
  ['TypeScript', 'tsx', '.tsx', ECMASCRIPT],
  ['JavaScript', 'javascript', '.js .jsx .mjs .cjs', ECMASCRIPT],
  ['Python', 'python', '.py .pyi', 'function_definition class_definition'],
  ['Go', 'go', '.go', 'function_declaration method_declaration type_spec type_alias'],
  ['Rust', 'rust', '.rs', 'function_item struct_item enum_item union_item trait_item impl_item type_item'],
  [
    'Java',
    'java',
    '.java',
    `method_declaration constructor_declaration compact_constructor_declaration
    class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration`,
  ],
  [
    'C#',
    'c-sharp',
    '.cs',
    `method_declaration constructor_declaration destructor_declaration operator_declaration
    local_function_statement class_declaration interface_declaration struct_declaration enum_declaration
    record_declaration delegate_declaration`,
  ],
  ['C', 'cpp', '.c', C],
  ['C++', 'cpp', '.cc .cpp .cxx', C],
  ['C, C++ headers', 'cpp', '.h .hh .hpp', C],
  ['Ruby', 'ruby', '.rb', 'method singleton_method class module'],
  [
    'PHP',
    'php',
    '.php',
    `function_definition method_declaration class_declaration interface_declaration
    trait_declaration enum_declaration`,
  ],
  ['Shell', 'bash', '.sh .bash', 'function_definition'],
].map(([language, wasm, extensions, nodes]) => ({
  language,
  wasm,
  extensions: extensions.split(' '),
  nodes: nodes.split(/\s+/),
}));

const EXPRESSIONS = new Set(['function_expression', 'generator_function', 'arrow_function', 'class']);
const BINDINGS = /^(?:variable_declarator|pair|assignment_expression|(?:public_)?field_definition)$/;
const NEEDS_BODY = /_specifier$|^method_declaration$|^function_definition$/;

export interface ParsedFile {
  language: string;
  hasError: boolean;
  /** Outer scopes come before the ones that they hold. */
  scopes: Scope[];
}

const parsers = new Map<string, Parser>();

export async function parseScopes(file: string, text: string): Promise<ParsedFile | undefined> {
  const grammar = GRAMMARS.find(({ extensions }) => extensions.includes(path.extname(file)));
  if (!grammar) return undefined;
  if (parsers.size === 0) await Parser.init({ locateFile: () => path.join(WASM, 'tree-sitter.wasm') });
  let parser = parsers.get(grammar.wasm);
  if (!parser) {
    parser = new Parser().setLanguage(await Language.load(path.join(WASM, `tree-sitter-${grammar.wasm}.wasm`)));
    parsers.set(grammar.wasm, parser);
  }
  const tree = parser.parse(text);
  if (!tree) return undefined;
  const nodes = tree.rootNode.descendantsOfType(grammar.nodes);
  const scopes = nodes.flatMap((node) => (node?.isNamed && scopeOf(node)) || []);
  const { hasError } = tree.rootNode;
  tree.delete();
  return { language: grammar.language, hasError, scopes };
}

function scopeOf(node: Node): Scope | undefined {
  if (NEEDS_BODY.test(node.type) && !node.childForFieldName('body')) return undefined;
  // A function that is a value takes the name, and the range, of what it is bound to.
  const { parent } = node;
  const binding = EXPRESSIONS.has(node.type) && parent && BINDINGS.test(parent.type) ? parent : undefined;
  const bound = binding && plainName(binding.childrenForFieldName('name')[0] ?? field(binding, 'key left property'));
  const isBound = binding && bound && bound !== 'exports';
  const name = isBound ? bound : plainName(field(node, 'name declarator operator type'));
  if (!name) return undefined;
  const { startPosition: start, endPosition: end } = isBound ? binding : node;
  return {
    name: node.type === 'operator_declaration' ? `operator${name}` : name,
    start_line: start.row + 1,
    end_line: end.column === 0 ? end.row : end.row + 1,
  };
}

function field(node: Node, names: string): Node | undefined {
  return names
    .split(' ')
    .map((name) => node.childForFieldName(name))
    .find((child) => child !== null);
}

/** The name without its qualifiers, type arguments and pointers. */
function plainName(node: Node | null | undefined): string | undefined {
  if (!node || /^(?:subscript_expression|computed_property_name|string|\w+_pattern)$/.test(node.type)) return undefined;
  if (/^(?:reference|parenthesized)_declarator$/.test(node.type)) return plainName(node.lastNamedChild);
  if (node.type === 'operator_cast') return `operator${node.childForFieldName('type')?.text}`;
  const inner = node.type === 'setter' ? undefined : field(node, 'declarator name property type trait');
  return inner ? plainName(inner) : node.text;
}
