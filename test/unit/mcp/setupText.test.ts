import assert from 'node:assert/strict';
import { editJson, parseJson } from '../../../src/mcp/setup/jsonText';
import { editToml, parseToml } from '../../../src/mcp/setup/tomlText';

const keys = ['servers', 'agent-grep'];
const entry = { command: 'C:\\Program Files\\node "20"', args: ['é', 'mcp'], env: {} };
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Texts that must come back byte for byte once an entry is added, edited and removed. */
const formats = {
  JSON: {
    parse: parseJson,
    edit: editJson,
    texts: {
      'an empty table': '{\n  "servers": {}\n}\n',
      'one line': '{"a":[1,2],"servers":{"other":{}}}',
      'tabs and CRLF': '{\r\n\t"servers": {\r\n\t\t"other": {"args": [1,2]}\r\n\t}\r\n}\r\n',
      'trailing commas': '{\n  "servers": {\n    "other": {},\n  },\n}\n',
      comments: '// a\n{\n  "servers": { // b\n    "other": {} /* c, */ // d\n    // e\n  } // f\n}\n',
      'only a comment in the table': '{\n  "servers": {\n    // none\n  }\n}\n',
    },
  },
  TOML: {
    parse: parseToml,
    edit: editToml,
    texts: {
      nothing: '',
      'CRLF and odd values': '# a\r\nf  = 1.0 # b\r\nwhen = 1979-05-27\r\n\r\n[p."/a"]\r\nt = \'x\'\r\n# c\r\n',
      'another server':
        'a = 1\n\n# other\n[servers.other]\nargs=[ "a" ] # b\n\n[tui]\nx = """\n[servers.agent-grep]"""\n',
      'an inline table': 'servers = { other = { command = "o" } }\n',
      'dotted keys': 'servers.other.command = "o"\n[tui]\n',
    },
  },
};

for (const [format, { parse, edit, texts }] of Object.entries(formats)) {
  describe(`setup's edits of ${format}`, () => {
    for (const [name, text] of Object.entries(texts)) {
      it(`keep all else in a text with ${name}`, () => {
        let edited = edit(text, keys, entry);
        edited = edit(edited, [...keys, 'trust'], true);
        edited = edit(edited, [...keys, 'args'], ['mcp']);
        const before = plain(parse(text));
        const servers = { ...before.servers, 'agent-grep': { ...entry, trust: true, args: ['mcp'] } };
        assert.deepEqual(plain(parse(edited)), { ...before, servers });
        if (text.includes('\r\n')) assert.doesNotMatch(edited, /[^\r]\n/);
        assert.equal(edit(edited, keys, undefined), text);
      });
    }
  });
}

describe("setup's removal of an entry", () => {
  it('keeps the comments around it in JSON', () => {
    const text = '{"servers": {\n  // a\n  "agent-grep": {},\n  // b\n  "other": 1\n}}';
    assert.equal(editJson(text, keys, undefined), '{"servers": {\n  // a\n  // b\n  "other": 1\n}}');
    assert.equal(editJson('{"servers": { // a\n"agent-grep": 1}}', keys, undefined), '{"servers": { // a\n}}');
  });

  it('takes every part of it in TOML, and keeps the comment of the next table', () => {
    const text = 'a = 1\n\n[servers."agent-grep"]\nb = 1\n\n# next\n[next]\n\n[servers.agent-grep.env]\nC = "1"\n';
    assert.equal(editToml(text, keys, undefined), 'a = 1\n\n# next\n[next]\n');
    assert.equal(
      editToml('[servers]\nagent-grep.a = 1\nagent-grep.b = 2\nc = 3\n', keys, undefined),
      '[servers]\nc = 3\n',
    );
  });
});
