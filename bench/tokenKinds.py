"""Reads {file: [[line, name], ...]} as JSON, and writes what Pygments takes each of those names for."""
import json
import re
import sys

from pygments.lexers import get_lexer_for_filename, guess_lexer
from pygments.token import Comment, String, Text
from pygments.util import ClassNotFound


def kind_of(token):
    if token in Comment and token not in Comment.Preproc:
        return 'comment'
    if token in Comment.PreprocFile or (token in String and token not in String.Interpol and token not in String.Symbol):
        return 'string'
    return 'code'


def kinds_in(file, places):
    with open(file, encoding='utf-8-sig', errors='replace', newline='') as opened:
        text = opened.read().replace('\r', ' ')
    try:
        lexer = get_lexer_for_filename(file, text)
    except ClassNotFound:
        lexer = guess_lexer(text) if text.startswith('#!') else None
    lexer and setattr(lexer, 'stripnl', False)
    kinds = [kind for token, value in (lexer.get_tokens(text) if lexer else [(Text, text)]) for kind in [kind_of(token)] * len(value)]
    starts = [0] + [found.end() for found in re.finditer('\n', text)] + [len(text)]
    for line, name in places:
        word = re.compile(rf'(?<!\w){re.escape(name)}(?!\w)')
        # The least harmless of its occurrences stands for the line.
        found = {kinds[match.start()] for match in word.finditer(text, starts[line - 1], starts[line])}
        yield next((kind for kind in ('code', 'string', 'comment') if kind in found), 'code')


json.dump({file: list(kinds_in(file, places)) for file, places in json.load(sys.stdin).items()}, sys.stdout)
