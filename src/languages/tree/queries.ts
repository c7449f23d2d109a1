/**
 * What tree-sitter is asked to find in each language.
 *
 * In a query, `@name` is the name being defined, and the capture around it is its kind and range. When two patterns
 * capture one name, the earlier wins. These captures are not kinds:
 * - `@owner` names the type that a definition belongs to, where nesting does not say so.
 * - `@block` makes its `@name` the owner of what it holds without defining it, as Rust's `impl` does.
 * - `@local` is a nameless stretch of code whose variables are not symbols.
 * - `@import` makes every name inside it a reference.
 */

const JS_FUNCTION = '[(arrow_function) (function_expression) (generator_function)]';

/** The keys of an object that stands in one of these nodes. One in an array is a row of data, and defines nothing. */
function keysIn(nodes: string): string {
  const keys = '(object (pair key: [(property_identifier) @name (string . (string_fragment) @name .)]) @key)';
  return nodes.replace(/\w+/g, (node) => `(${node} ${keys})`);
}

const ECMASCRIPT = `
(import_statement) @import
(export_statement source: (_)) @import
(variable_declarator value: [
  (call_expression function: (identifier) @_call)
  (member_expression object: (call_expression function: (identifier) @_call))] (#eq? @_call "require")) @import
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @method
(variable_declarator name: (identifier) @name value: ${JS_FUNCTION}) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(variable_declarator name: (identifier) @name
  value: (call_expression function: (_) @_call arguments: (arguments . ${JS_FUNCTION}))
  (#match? @_call "(^|[.])(useCallback|memo|forwardRef|debounce|throttle)$")) @function
(lexical_declaration kind: "const" (variable_declarator name: (identifier) @name) @constant)
(variable_declarator name: (identifier) @name) @variable
(export_statement (lexical_declaration (variable_declarator
  name: (object_pattern (shorthand_property_identifier_pattern) @name @constant))))
(pair key: (property_identifier) @name value: ${JS_FUNCTION}) @method
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name) right: ${JS_FUNCTION}
  (#not-eq? @name "exports")) @function
(assignment_expression left: (member_expression object: (_) @_to property: (_) @name)
  (#match? @_to "^(module[.])?exports$")) @variable
(export_specifier alias: (identifier) @name (#not-eq? @name "default")) @alias
(namespace_export (identifier) @name) @alias
${keysIn('variable_declarator export_statement assignment_expression pair arguments')}
(function_expression name: (_) @name) @function
(class name: (_) @name) @class
${JS_FUNCTION} @local
[(for_statement) (for_in_statement) (if_statement) (try_statement)] @local`;

export const JS = `${ECMASCRIPT}
${keysIn('field_definition')}
(field_definition property: [(property_identifier) (private_property_identifier)] @name value: ${JS_FUNCTION}) @method
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @field
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @attribute`;

export const TS = `${ECMASCRIPT}
(abstract_class_declaration name: (_) @name) @class
${keysIn('as_expression satisfies_expression public_field_definition')}
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_body [(property_identifier) @name @member (enum_assignment name: (property_identifier) @name) @member])
(internal_module name: (identifier) @name) @module
(module name: (identifier) @name) @module
(function_signature name: (_) @name) @declaration
(method_signature name: (property_identifier) @name) @declaration
(abstract_method_signature name: (property_identifier) @name) @declaration
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name
  value: ${JS_FUNCTION}) @method
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @field
(property_signature name: (property_identifier) @name) @field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @attribute`;

export const PYTHON = `
[(import_statement) (import_from_statement)] @import
(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @type
(assignment left: [(identifier) @name (pattern_list (identifier) @name)]) @variable
(assignment left: (attribute object: (identifier) @_to attribute: (_) @name) (#eq? @_to "self")) @attribute
[(for_statement) (while_statement) (with_statement)] @local`;

export const GO = `
(import_declaration) @import
(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable
(field_declaration (field_identifier) @name) @field
(method_elem name: (_) @name) @declaration
(func_literal) @local`;

export const RUST = `
[(use_declaration) (extern_crate_declaration)] @import
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @declaration
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @union
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(mod_item name: (_) @name body: (_)) @module
(mod_item name: (_) @name) @declaration
(macro_definition name: (_) @name) @macro
(enum_variant name: (_) @name) @member
(field_declaration name: (_) @name) @field
(impl_item type: (_) @name) @block`;

export const JAVA = `
(import_declaration) @import
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name) @declaration
(annotation_type_element_declaration name: (_) @name) @declaration
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
(enum_constant name: (_) @name) @member
(constant_declaration (variable_declarator name: (_) @name) @constant)
(field_declaration (variable_declarator name: (_) @name) @field)
(record_declaration (formal_parameters (formal_parameter name: (_) @name) @field))
(object_creation_expression (class_body) @local)`;

export const CSHARP = `
(using_directive) @import
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name) @declaration
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(property_declaration name: (_) @name) @property
(event_declaration name: (_) @name) @property
(enum_member_declaration name: (_) @name) @member
(field_declaration (variable_declaration (variable_declarator name: (_) @name) @field))
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name) @field))
(record_declaration (parameter_list (parameter name: (_) @name) @field))`;

/** C wraps a name in any number of pointers, arrays and parentheses, so `@name` may be a whole declarator. */
export const C = `
(using_declaration) @import
(function_definition declarator: (_) @name) @function
(class_specifier name: (_) @name body: (_)) @class
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @member
(type_definition declarator: (_) @name) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(field_declaration declarator: (_) @name) @field
(declaration (storage_class_specifier "extern") declarator: (_) @name) @declaration
(declaration declarator: (_) @name) @variable
(compound_statement) @local`;

export const RUBY = `
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @module
(method name: (setter) @name) @setter
(program (method name: (_) @name) @function)
(method name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: (_) @name) @method
(assignment left: (constant) @name) @constant
(call method: (identifier) @_call arguments: (argument_list (simple_symbol) @name)
  (#match? @_call "^([cm]?attr_(reader|writer|accessor)|class_attribute|delegate)$")) @property
(call !receiver method: (identifier) @_call arguments: (argument_list . (simple_symbol) @name)
  (#match? @_call "^(attribute|belongs_to|has_(one|many|and_belongs_to_many))$")) @property
(call method: (identifier) @_call arguments: (argument_list . (simple_symbol) @name)
  (#match? @_call "^(define_method|alias_method|scope)$")) @method`;

export const PHP = `
(namespace_use_declaration) @import
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name) @declaration
(enum_case name: (_) @name) @member
(const_element . (name) @name) @constant
(property_element (variable_name) @name) @field
(property_promotion_parameter name: (_) @name) @attribute`;
