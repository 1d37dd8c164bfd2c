"""Examples from the rows of a table, whatever file it was in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from iternlu.core.data import Example, Origin
from iternlu.core.errors import DataError
from iternlu.formats.markup import COLON_SLOT, parse_colon_markup, parse_markup
from iternlu.formats.reading import Reading
from iternlu.formats.sources import NotData
from iternlu.formats.spans import load_exact
from iternlu.formats.token_tags import TAG, marks_ends, respaced, tagged_example

Row = tuple[Origin, list[str]]

ROWS_ABOVE_HEADER = 20
# The usual names of each column, the most telling first.
_NAMES = {
    "text": "annotutt answerannotation annotatedtext text utterance utterances sentence example "
    "examples phrase trainingphrase trainingphrases query question message input instruction "
    "seqin words tokens",
    "intent": "intent intents intentname intentlabel label class category",
    "tags": "tags slottags slotlabels biotags bio iob seqout slots labels",
    "scenario": "scenario",
    "split": "split partition dataset",
    "language": "language lang locale",
    "exact": "exact",
}
# A spreadsheet would run a cell that starts so, and shows it as text after an apostrophe.
FORMULA = re.compile(r"'*\s*[=+\-@]")


class Layout(NamedTuple):
    columns: dict[str, int]
    first_row: int
    width: int


def find_layout(rows: Sequence[list[str]], asked: Mapping[str, str | int] | None) -> Layout | None:
    """The header, under any title. Columns that are all given by number need none."""
    wanted = {role.lower(): str(name) for role, name in (asked or {}).items()}
    if unknown := wanted.keys() - _NAMES.keys():
        raise DataError(f"no column is {min(unknown)!r}; use text, intent, tags, split or language")
    numbered = {
        role: int(name) - 1 for role, name in wanted.items() if re.fullmatch(r"[1-9]\d{0,4}", name)
    }
    layouts = []
    for number, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        places = {_plain(cell): place for place, cell in reversed(list(enumerate(row)))}
        columns = {}
        for role, usual in _NAMES.items():
            names = [_plain(wanted[role])] if role in wanted else usual.split()
            if found := [places[name] for name in names if name in places]:
                columns[role] = found[0]
        if columns and {"text", *wanted} <= (columns | numbered).keys():
            layouts.append(Layout(columns | numbered, number + 1, len(row)))
    if "text" in numbered and numbered.keys() == wanted.keys():
        headed = [layout for layout in layouts if layout.first_row == 1]
        return headed[0] if headed else Layout(numbered, 0, max(map(len, rows), default=0))
    # A title can be one such name alone.
    return max(layouts, key=lambda layout: min(len(layout.columns), 2), default=None)


def guess_layout(rows: Sequence[Row], into: Reading) -> Layout:
    """Without a header, only Watson's layout is safe to take: a sentence, then its intent."""
    texts, labels = ([row[n] for _, row in rows if row[n:]] for n in (0, 1))
    origin = rows[0][0]
    is_two_wide = all(not any(row[2:]) for _, row in rows) and 2 * len(labels) > len(rows)
    spaces = [sum(cell.strip().count(" ") for cell in column) for column in (texts, labels)]
    if not is_two_wide or len(set(labels)) >= len(set(texts)) or spaces[0] < spaces[1]:
        raise NotData(
            origin._replace(line=None),
            "no header names a text column, and the rows are not a sentence and its intent; if "
            "they are examples, say which column is which: --column text=2 --column intent=1",
        )
    into.warn(origin, "there is no header, so the columns are read as the text and the intent")
    return Layout({"text": 0, "intent": 1}, 0, 2)


def read_rows(rows: Sequence[Row], layout: Layout, into: Reading) -> None:
    columns = dict(layout.columns)
    header = rows[layout.first_row - 1][1] if layout.first_row else None
    body = [
        row for row in rows[layout.first_row :] if any(map(str.strip, row[1])) and row[1] != header
    ]
    tags = [tag for _, row in body for tag in _cell(row, columns.get("tags")).split()]
    is_named = "tags" in map(str.lower, into.options.get("columns") or ())
    if (
        "tags" in columns
        and not is_named
        and 2 * sum(map(bool, map(TAG.fullmatch, tags))) <= len(tags)
    ):
        del columns["tags"]
        if tags:
            into.warn(
                body[0][0]._replace(line=None),
                "a column like `tags` holds no BIO tags, and is ignored",
            )
    found, ends = [], marks_ends(tags)
    for origin, row in body:
        with into.at(origin):
            if any(map(str.strip, row[layout.width :])):
                raise DataError(
                    f"{len(row)} cells for {layout.width} columns; put the text in quotes"
                )
            cells = {role: _cell(row, place) for role, place in columns.items()}
            if not cells["text"] and not cells.get("exact"):
                into.warn(origin, "the row has no text, so it is left out")
                continue
            found.append(_example(cells, origin, ends, into))
    if (
        found
        and not any(example.intents or example.slots for example in found)
        and "intent" not in columns
    ):
        raise NotData(
            body[0][0]._replace(line=None),
            "it holds no labels, having no intent column and no slots; if it has one under "
            "another name, give that as in --column intent=NAME",
        )
    into.examples += found


def _example(cells: dict[str, str], origin: Origin, ends: bool, into: Reading) -> Example:
    marked, intent, scenario = cells["text"], cells.get("intent"), cells.get("scenario")
    if intent and scenario and not intent.startswith(scenario):
        intent = f"{scenario}_{intent}"
    split, language = cells.get("split") or None, cells.get("language") or None
    if cells.get("tags"):
        example = respaced(
            tagged_example(marked.split(), cells["tags"].split(), intent, origin, ends), marked
        )
        return replace(example, split=split, language=language)
    if cells.get("exact"):
        text, slots = load_exact(cells["exact"])
    elif COLON_SLOT.search(marked):
        text, slots = parse_colon_markup(marked)
    else:
        text, slots = parse_markup(marked, partial(into.warn, origin))
    if not intent and "intent" in cells and not slots:
        into.warn(origin, "the row has no intent or slot; label it, or nothing is learnt from it")
    intents = [intent] if intent else None
    return Example(
        text, slots=slots, intents=intents, split=split, language=language, origin=origin
    )


def _cell(row: list[str], place: int | None) -> str:
    cell = row[place].strip() if place is not None and place < len(row) else ""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()
