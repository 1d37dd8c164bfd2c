import codecs
import os
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from iternlu import api
from iternlu.cli.messages import show_error
from iternlu.cli.options import AsJson, ModelFolder
from iternlu.cli.results import show_json, show_prediction
from iternlu.core.errors import DataError
from iternlu.runtime.model import Model
from iternlu.text.words import MAX_CHARACTERS, TOO_LONG

_READ_BYTES = 1 << 16
# Longer than any line within the limit, since UTF-8 takes at most four bytes a character.
_LINE_BYTES = 4 * MAX_CHARACTERS + 8


def parse(
    model: ModelFolder,
    text: Annotated[
        str | None, typer.Argument(help="Without it, each line of stdin gets a line of JSON.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the intent and slots of a text."""
    loaded = api.load(model)
    if text is not None:
        show_prediction(loaded.parse(text), as_json)
    elif not _parse_stdin(loaded):
        raise typer.Exit(1)


def _parse_stdin(model: Model) -> bool:
    """Answer every line, in order. Says whether all could be parsed."""
    done, all_parsed = 0, True
    for lines in _arriving_lines():
        if not done and lines[0].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise DataError("stdin is UTF-16; convert it to UTF-8, for example with iconv")
        texts, faults = zip(*map(_decode, lines), strict=True)
        records = []
        for fault, prediction in zip(faults, model.parse_many(texts), strict=True):
            done += 1
            records.append(prediction.to_dict())
            if fault:
                all_parsed = False
                show_error(f"stdin:{done}: {fault}")
                records[-1]["error"] = fault
        show_json(records)
    return all_parsed


def _arriving_lines() -> Iterator[list[bytes]]:
    """Whatever whole lines have come: one at a time from a person, thousands from a file."""
    pending = b""
    while block := os.read(sys.stdin.fileno(), _READ_BYTES):
        *lines, pending = (pending + block).split(b"\n")
        pending = pending[:_LINE_BYTES]
        if lines:
            yield lines
    if pending:
        yield [pending]


def _decode(line: bytes) -> tuple[str, str | None]:
    """The line's text, or no text and the reason."""
    if len(line) >= _LINE_BYTES:
        return "", TOO_LONG
    try:
        text = line.removesuffix(b"\r").decode("utf-8-sig")
    except UnicodeDecodeError:
        return "", "the line is not UTF-8; convert the input, for example with iconv"
    return (text, None) if len(text) <= MAX_CHARACTERS else ("", TOO_LONG)
