import assert from 'node:assert/strict';
import { languageOf } from '../../../src/languages/languages';
import { maskNonCode, scopesAt } from '../../../src/languages/lexical/scopes';

/** Each line is `scope | code`. A scope's range is from the first to the last line that names it. */
function check(file: string, sample: string): void {
  const rows = sample
    .replace(/^\n/, '')
    .split('\n')
    .map((row) => /^(.*?) *\| ?(.*)$/.exec(row)!);
  const names = rows.map((row) => row[1]);
  const expected = names.map((name) =>
    name ? { name, start_line: names.indexOf(name) + 1, end_line: names.lastIndexOf(name) + 1 } : undefined,
  );
  const language = languageOf(file)!;
  const lines = rows.map((_, index) => index + 1);
  for (const lineEnd of ['\n', '\r\n']) {
    const text = rows.map((row) => row[2].replaceAll('´', '`').replaceAll('§', '$')).join(lineEnd);
    assert.deepEqual(scopesAt(language, text, lines), expected);
    assert.deepEqual(
      lines.map((line) => scopesAt(language, `\ufeff${text}${lineEnd}`, [line])[0]),
      expected,
    );
  }
}

describe('scopesAt', () => {
  it('looks through callbacks, strings and regexes in TypeScript', () =>
    check(
      'a.tsx',
      String.raw`
       | import { a } from 'a';
Store  | export class Store<
Store  |   T,
Store  | > {
Store  |   // }
load   |   load(
load   |     done: () => { ok: boolean },
load   |   ): { size: number } {
load   |     items.forEach((item) => {
load   |       if (/[}'"]/.test(item)) log(´}§{item ? ´{´ : '}'}
load   | }´);
load   |     });
load   |     return <p>Don't {a}</p>;
load   |   }
Store  | }
twice  | const twice = (n: number) =>
twice  |   n * 2
Shape  | type Shape =
Shape  |   | { a: 1 }
Shape  |   | {
Shape  |       b: 2
Shape  |     }
       | describe('x', () => {
handle |   on('x', function handle() {
handle |     run();
handle |   });
       | });`,
    ));

  it('follows indentation in Python, past strings, brackets and comments', () =>
    check(
      'a.py',
      `
Store | class Store:
load  |     @cached
load  |     def load(
load  |         self,
load  |     ):
load  |         text = """
load  | def fake():
load  | """
load  | # at the margin
load  |         return [
load  |   1]
load  |         # still inside
Store |
save  |     async def save(self): pass
Store |     size = 1
      |
      | x = 1`,
    ));

  it('reads Go, with grouped types', () =>
    check(
      'a.go',
      String.raw`
     | type (
Pair | 	Pair struct {
part | 		part struct {
part | 		}
Pair | 	}
     | )
Load | func (p *Pair) Load() interface{} {
Load | 	return f('{', ´\´, func() {
Load | 	})
Load | }`,
    ));

  it('reads Rust, with where clauses, lifetimes and raw strings', () =>
    check(
      'a.rs',
      `
io     | mod io {
Reader |     impl<'a, R> Read for Reader<'a, R>
Reader |     where
Reader |         R: Seek,
Reader |     {
read   |         #[inline]
read   |         fn read<F>(&'a self, f: F)
read   |         where
read   |             F: Fn(),
read   |         {
read   |             /* /* } */ } */ f(r#"" }"#, '}');
read   |         }
Reader |     }
io     | }`,
    ));

  it('gives no scope to a callback that shares its statement with another', () =>
    check(
      'a.js',
      `
| load().then(function done() {
|   run();
| }, function failed() {
| });`,
    ));

  it('does not name a function after the variable that takes its result', () =>
    check(
      'a.js',
      `
| var total = function () {
|   return 1;
| }();`,
    ));

  it('takes a Rust macro for a scope', () =>
    check(
      'a.rs',
      `
wrap  | macro_rules! wrap {
wrap  |     ($t:ty) => {
inner |         fn inner() {}
wrap  |     };
wrap  | }
check | fn check() {
check |     assert!(
check |         true);
check | }`,
    ));

  it('reads C, with a return type on its own line and a name after the body', () =>
    check(
      'a.c',
      `
        | DEFINE_FREE(ring, free(ring))
        |
parse   | static int
parse   | parse(const char *line)
parse   | __releases(lock)
parse   | {
OPEN    | #define OPEN \\
OPEN    | 	{
parse   | 	for_each_word(word, line) {
parse   | 	}
parse   | out:
parse   | 	return 0;
parse   | }
point_t | typedef struct {
point_t | 	int x;
point_t | } point_t;
declare | int declare(int a,
declare | 	      int b);`,
    ));

  it('reads C++ classes, templates and initializer lists', () =>
    check(
      'a.cc',
      `
      | namespace db {
Table | template <typename T>
Table |   class Table : public Base {
Table |   public:
Table |     void Close();
Size  |     int Size() const { return R"x(})x"; }
Table |   };
Iter  | Iter::Iter(int a)
Iter  |     : a_{a},
Iter  |       b_(2) {
Iter  | }
      | }`,
    ));

  it('gives no scope where #if branches leave braces unbalanced, and recovers after', () =>
    check(
      'a.c',
      `
      | void opens(void) {
      | #if A
      | 	if (a) {
      | #else
      | 	if (b) {
      | #endif
      | 	}
      | }
after | void after(void) {
after | }`,
    ));

  it('gives no scope when a body closes too early', () =>
    check(
      'a.c',
      `
| void closes(void) {
| 	if (a) {
| #if A
| 	}
| #else
| 	}
| #endif
| 	run();
| }`,
    ));

  it('does not pass off a type as the scope of a member that it cannot name', () =>
    check(
      'a.cs',
      `
Id | struct Id
Id | {
   |     public static implicit operator int?[](Id id)
   |     {
   |     }
Id | }`,
    ));

  it('starts a Java method at its annotations', () =>
    check(
      'A.java',
      `
Store | class Store {
Store |   abstract void close();
load  |   @Test(values = {
load  |     1})
load  |   @Override
load  |   public <T> T load()
load  |       throws IOException {
load  |     new Thread() { };
load  |   }
Store | }`,
    ));

  it('starts a definition at its decorators, and takes a value of several lines for a scope', () =>
    check(
      'a.ts',
      `
Panel | @Component({
Panel |   selector: 'a(',
Panel | })
Panel | export class Panel {
size  |   @Input()
size  |   size: number;
Panel |   name: string;
open  |   @Listen('(')
open  |   // Why.
open  |   open() {
open  |     const own = [
open  |     ];
open  |   }
Panel | }
KEYS  | const KEYS = [
KEYS  | ];
      | const ONE = 1;`,
    ));

  it('reads C# attributes, expression bodies and verbatim strings', () =>
    check(
      'a.cs',
      String.raw`
      | namespace App;
Store | public class Store
Store | {
Store |     public int Size { get; }
Path  |     [Pure]
Path  |     string Path() =>
Path  |         @"c:\" + "}";
Store | }`,
    ));

  it('reads Ruby, with heredocs', () =>
    check(
      'a.rb',
      `
Store | module Store
load  |   def load(key)
load  |     run(<<~SQL, %w[' "]) do
load  | end
load  |     SQL
load  |     end
load  |   rescue Failure
load  |     "#{key["}"]}"
load  |   end
Store | private
size  |   def size = 1
Store | end`,
    ));

  it('reads PHP among markup', () =>
    check(
      'a.php',
      `
     | <p>It's {</p><?php
show | #[Pure]
show | function show($a)
show | {
show |     f(<<<HTML
show | }
show | HTML); ?> } <?php
show | }`,
    ));

  it('reads Kotlin, with a constructor under its class', () =>
    check(
      'a.kt',
      `
Store | class Store
Store | private constructor(val size: Int) {
Store |   abstract fun close()
label |   fun label() =
label |     "§{if (a) "}" else ""}"
Store | }`,
    ));

  it('reads Swift, where a macro is no directive', () =>
    check(
      'a.swift',
      String.raw`
Store | extension Store {
Store | #if DEBUG
check |   @Test func check() {
check |     #expect(
check |       "\(f("}"))" == a)
check |   }
Store | #endif
Store | }`,
    ));

  it('reads shell, with case patterns and heredocs', () =>
    check(
      'a.sh',
      `
usage | usage()
usage | {
usage |   case $# in a) echo "$(echo "'")" ;; esac
usage |   cat <<-'EOF'
usage | }
usage | EOF
usage | }
      | usage`,
    ));

  it('gives the Markdown section, and takes no heading from a code block', () => {
    const text = 'intro\n# Guide\n\n## Install\n```sh\n# comment\n```\n\n## Use\nrun\n';
    const guide = { name: 'Guide', start_line: 2, end_line: 10 };
    assert.deepEqual(scopesAt(languageOf('a.md')!, text, [1, 3, 6, 10, 11]), [
      undefined,
      guide,
      { name: 'Install', start_line: 4, end_line: 7 },
      { name: 'Use', start_line: 9, end_line: 10 },
      undefined,
    ]);
  });

  it('takes lines in any order, and lines that do not exist', () => {
    const scopes = scopesAt(languageOf('a.go')!, 'func a() {\n}\nfunc b() {\n}', [4, 0, 1, 99]);
    assert.deepEqual(
      scopes.map((scope) => scope?.name),
      ['b', undefined, 'a', undefined],
    );
  });
});

describe('maskNonCode', () => {
  it('blanks comments and the contents of strings, and keeps line ends', () => {
    const masked = maskNonCode(languageOf('a.kt')!, 'f("a\\"b") // c\r\n/* d\r\ne */ g(\'"\')');
    assert.equal(masked, 'f("    ")     \r\n    \r\n     g(\' \')');
  });

  it('keeps the rest of the line that opens a heredoc', () => {
    const masked = maskNonCode(languageOf('a.sh')!, 'cat <<A <<B x # c\n1\nA\n2\nB\ny');
    assert.equal(masked, 'cat <<A <<B x    \n \n \n \n \ny');
  });
});
