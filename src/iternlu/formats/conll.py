"""CoNLL columns: a word and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from iternlu.core.data import Origin
from iternlu.formats.reading import DataFile, Fault, Reading
from iternlu.formats.token_tags import TAG, marks_ends, tagged_example

NAME = "CoNLL columns"

_COMMENT = re.compile(r"#\s*+(?P<key>[\w -]+?)\s*[:=]\s*(?P<value>.*)|#.*")
_LINES_LOOKED_AT = 50

_Line = tuple[Origin, str]


def recognises(file: DataFile) -> bool:
    lines = (match[0].split() for match in re.finditer(r"(?m)^[ \t]*+[^#\s].*", file.text))
    rows = list(islice(lines, _LINES_LOOKED_AT))
    tagged = [row for row in rows if row[1:] and TAG.fullmatch(row[-1]) and not _all_tags(row)]
    return 2 * len(tagged) > len(rows)


def read(file: DataFile, into: Reading) -> None:
    sentences = []
    for lines in _sentences(file.lines()):
        with into.at(origin := lines[0][0]):
            intent, rows = _intent_and_rows(lines)
            if rows := [row for row in rows if row[0] != "-DOCSTART-"]:
                sentences.append((origin, intent, rows))
    # The whole file decides these, since the sentence "1" would pass for a numbered one.
    in_place = [(str(n), row) for *_, rows in sentences for n, row in enumerate(rows, 1)]
    numbered = all(row[2:] and row[0] == number for number, row in in_place)
    ends = marks_ends(row[-1] for _, row in in_place)
    for origin, intent, rows in sentences:
        with into.at(origin):
            words, tags = [row[numbered] for row in rows], [row[-1] for row in rows]
            into.examples.append(tagged_example(words, tags, intent, origin, ends))


def _all_tags(row: list[str]) -> bool:
    """As in a line of seq.out. The word `o` with its tag is too rare to matter."""
    return all(map(TAG.fullmatch, row))


def _sentences(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line[1])) if filled)


def _intent_and_rows(sentence: list[_Line]) -> tuple[str | None, list[list[str]]]:
    """The intent is in a comment, or alone on the last line."""
    intent, rows = None, []
    for origin, line in sentence:
        row, comment = line.split(), _COMMENT.fullmatch(line)
        if row[1:] and TAG.fullmatch(row[-1]) and not (comment and comment["key"]):
            rows.append(row)
        elif comment:
            intent = comment["value"] if (comment["key"] or "").lower() == "intent" else intent
        elif rows and not row[1:] and origin == sentence[-1][0]:
            intent = line
        else:
            raise Fault(origin, f"{line[:40]!r} does not end in a tag; write O, B-label or I-label")
    return intent, rows
