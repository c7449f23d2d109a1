import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../../support/engine';
import { describeHit, hits, likely, places, symbols } from './search';

/** `USE` marks a possible use of a name, and `TEXT` the same name in a comment, a plain string or prose. */
const TEXTS: Record<string, string[]> = {
  'a.blade.php': ['@if(USE(1))', '{{ USE("x") }}', '{{-- TEXT --}}', '<!-- TEXT -->', '<!-- {{ USE() }} -->'],
  'a.php': ['<?php', '$a = "$b->USE";', "$a = '$TEXT';", '$a = "TEXT";', '// c ?> <?= USE() ?>', '<a onclick="USE()">'],
  'a.html.erb': ['<%= USE %>', '<%# TEXT %>', "<p>it's <%= USE? %></p>"],
  'a.cshtml': ['<a href="@Model.USE">', '@* TEXT *@'],
  'a.jsp': ['<c:out value="${a.USE}"/>', '<%-- TEXT --%>'],
  'a.twig': ['{% if USE %}', '{# TEXT #}'],
  'a.xaml': ['<Button Click="USE"/>', '<!--', 'TEXT', '-->'],
  'a.vue': [
    '<a @click="USE">',
    '<!-- TEXT -->',
    '<script>',
    'f("TEXT"); // TEXT',
    'USE();',
    '</script>',
    '<b :c="USE">',
  ],
  'a.svelte': ['<script></script>', '{#if USE}', "it's {$USE}", '<a title="{USE}">#}'],
  'a.ts': ['f(`${USE}`);', 'f(`TEXT`);', 'f({ template: `<a (click)="USE()">` });', 'f(/TEXT/);', 'f($USE);'],
  'a.tsx': ['f(<p>', 'TEXT', '{USE}</p>);'],
  'a.py': [
    'f"{USE}"',
    '"{a} TEXT"',
    '"{a.USE!r}".format(a=a)',
    'f"{a["b"]} {USE}"',
    'Template("{{ a.USE }}")',
    '"""TEXT"""',
  ],
  'a.go': ['var a = `{{ .USE }}`', 'var b = "TEXT"', '//export USE', '/* USE(); */', 'import "C"', '/* TEXT */'],
  'a.rs': ['#[serde(default = "USE")]', 'fn f() { g!("{USE:>4}");', 'g!("TEXT {}"); }'],
  'a.java': ['class A { @Value("#{a.USE}")', 'String b = "TEXT"; }'],
  'a.cs': ['f($"{USE}");', 'f("{TEXT}");'],
  'a.c': ['#include <TEXT.h>', '#include USE', '#pragma weak USE', '#error TEXT', '#define A USE'],
  'a.rb': ['f %i[USE]', 'f %w[TEXT]', 'f :"USE"', 'class_eval <<~A', 'USE', 'A', 'f <<~A', 'TEXT', '#{USE}', 'A'],
  'a.kt': ['f("$USE")', 'f("${g("}") + USE}")', 'f("""', '${a.USE}', '${a} TEXT', '""")'],
  'a.scala': ['f(s"${a.USE}")', 'f("TEXT")'],
  'a.swift': ['f("\\(g(1) + USE)")', 'f("""', '\\(USE)', 'TEXT', '""")', 'f(#"\\#(USE)"#)'],
  'a.dart': ["f('$USE');", "f('''${USE}''');", "f('TEXT');"],
  'a.ex': ['f("#{USE}")', 'f(~s(#{USE}))', '# TEXT', '~H"""', '<.USE />', '"""'],
  'a.sh': ['a="$(USE)"', 'a="${USE}"', "a='$TEXT'", 'a="`f "$b" | USE`"', 'a=${b:-USE}', 'a=$((b-USE))'],
  'b.sh': ["trap 'USE' EXIT", 'cat <<A', '$(USE)', 'TEXT', 'A', 'echo "TEXT"', 'f --USE'],
  'c.sh': ["check 'a' '", 'USE', "'", 'ssh a <<A', 'USE', 'A'],
  'a.sql': ["select 'TEXT';", "do '", 'USE();', "';"],
  'a.aspx': ['<%# USE() %>'],
  'a.html': ['{{!USE}}', '{{!-- TEXT --}}'],
  'unclosed.lua': ['f("TEXT")', 'f([[', 'USE()'],
  'bin/release': ['#!/usr/bin/env bash', 'USE', '# TEXT'],
  Makefile: ['all:', '\t$(USE)', '# TEXT'],
  'CMakeLists.txt': ['USE(a)'],
  'a.yml': ['run: "USE"', '  # TEXT'],
  'a.gradle': ['f "$USE"', '// TEXT', "f '**/*.a'", '/**/', 'USE', '/* TEXT */'],
  'a.json': ['{ "a": "b.USE",', '"b": "some TEXT" }'],
  'package.json': ['{ "a": "run USE" }'],
  'a.unheard': ['; "USE"'],
  'a.md': ['TEXT', '{{ USE }}'],
  'a.mdx': ["import { USE } from 'a';", 'TEXT'],
  'a.txt': ['TEXT', '{% USE %}'],
  'a.csv': ['TEXT'],
  'requirements-dev.txt': ['USE==1', '# TEXT'],
  'test_requirements.txt': ['USE==1'],
  'requirements/base.txt': ['USE==1'],
  'requirements/README.md': ['TEXT'],
  'constraints.txt': ['USE<2'],
  'conanfile.txt': ['[requires]', 'USE/1.0'],
  'meson_options.txt': ["option('USE')"],
  'host.ts': ['f({ host: {', '"(click)": "USE()",', "'[class.on]':", "  'USE',", '"role": "TEXT" } });'],
  'view.php': ['<?php', "f(<<<'blade'", '@if(USE())', '<a wire:click="USE">', 'blade);', "f(<<<'A'", 'TEXT', 'A);'],
  'spring.java': [
    'class A { @PreAuthorize("@s.USE(#a)")',
    '@PostAuthorize("hasRole(1) and " +',
    '"USE()")',
    '@Cacheable(value = "a", key = "#USE")',
    '@PreAuthorize("USE")',
    '@DisplayName("can TEXT")',
    'void b() { f("a.TEXT()"); } }',
  ],
  'spring.kt': ['@PreAuthorize("@s.USE(#a)")', 'fun b() = f("a.TEXT()")'],
  'page.md': [
    '<script setup>',
    'import USE from "./a"',
    '</script>',
    'TEXT, `<TEXT />` and <https://a.example/TEXT>',
    '```vue',
    '<script>TEXT()</script>',
    '<TEXT />',
    '{{ USE }}',
    '```',
    '<USE />',
    '<Card :a="() => 1"',
    '  @click="USE">',
    'TEXT</Card>',
  ],
  'types.py': [
    'cast("USE", x)',
    'cast(a, "TEXT")',
    'z: "m.USE | None"',
    'def f(a: "USE"): pass',
    'z: dict[str, "m.USE"]',
    'Z: TypeAlias = "list[USE]"',
    'z: Literal["TEXT"]',
    'z = {a: "can TEXT"}',
  ],
  'exports.py': ['__all__: list[str] = [', '"a", # TEXT [1]', '"USE",', ']', 'f("TEXT")', '__all__.append("USE")'],
  'method.js': ['f({', '"USE"() {},', "async 'USE' () {},", 'a: "TEXT" });'],
  'key.rb': ['a = {"USE": 1}', "f('USE': 1)", 'a = b ? "TEXT" : 1'],
};

describe('the uses of a name', () => {
  for (const [file, lines] of Object.entries(TEXTS)) {
    it(`are all that is not known to be text in ${file}`, async () => {
      const expected = lines.flatMap((line, row) => (line.includes('USE') ? `${file}:${row + 1}` : []));
      for (const end of ['\n', '\r\n']) {
        const text = (lines.join(end) + end).replace(/USE|TEXT/g, 'load');
        assert.deepEqual((await places({ [file]: text }, '^load$')).sort(), expected.sort());
      }
    });
  }

  it('include those in the strings of a file that is too large to parse', async () => {
    const uses = { 'a.js': '`${load}`', 'a.py': 'f"{load}"', 'a.cs': '$"{load}"', 'a.rb': '"#{load}"' };
    for (const [file, use] of Object.entries(uses)) {
      assert.deepEqual(await places({ [file]: `${'a;'.repeat(30_000)}\n${use}\n` }, '^load$'), [`${file}:2`]);
    }
  });

  it('include those that the parser misreads', async () => {
    assert.deepEqual(await places({ 'a.tsx': 'const a = <p>; load(a); f(<i>b</i>);\n' }, '^load$'), ['a.tsx:1']);
    assert.deepEqual(await places({ 'a.cs': 'class A { int B { get; }\n}\n' }, '^get$'), ['a.cs:1']);
  });

  it('include those that follow a misread quote in minified code', async () => {
    const text = `${'a;'.repeat(30_000)}if(a)/"/.test(b);load();f("c")\n`;
    assert.deepEqual(await places({ 'a.js': text }, '^load$'), ['a.js:1']);
  });

  it('include a type that Python names in a string', async () => {
    assert.deepEqual(await places({ 'a.py': 'def f() -> "Store":\n  g("Store")\n' }, '^Store$'), ['a.py:1']);
  });

  it("are found by another language's spelling", async () => {
    assert.deepEqual(await places({ Makefile: 'a:\n\tmake-release\n' }, '^make-release$'), ['Makefile:2']);
    assert.deepEqual(await places({ 'a.haml': '- if a.shown?\n' }, '^shown[?]$'), ['a.haml:1']);
  });

  it('are less likely where the language reads a longer name', async () => {
    const files = { 'a.rb': 'a.shown?\na.shown? && a.shown\n' };
    assert.deepEqual(await places(files, '^shown$'), ['a.rb:2', 'a.rb:1']);
    assert.deepEqual(await likely(files, '^shown$'), ['a.rb:2']);
  });

  it('follow a definition in a script with no extension', async () => {
    const files = { run: '#!/bin/sh\nload() {\n  :\n}\nload\n', 'a.html': '<p>load</p>\n' };
    assert.deepEqual((await hits(files, '^load$')).map(describeHit), ['2-4 function load', '5 use load', '1 use load']);
    assert.deepEqual(await places(files, '.'), ['run:2']);
  });

  it('are complete beside a large binary', async () => {
    const project = await Project.of({ 'a.py': 'load()\n', 'a.db': '' });
    fs.truncateSync(path.join(project.root, 'a.db'), 40_000_000);
    const { rows, partial } = await symbols(project, '^load(?!x)');
    project.close();
    assert.deepEqual([rows, partial], [['a.py:1'], false]);
  });
});
