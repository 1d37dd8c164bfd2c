"""Lines of bytes, handed on as they arrive."""

import codecs
import os
import queue
import threading
from collections.abc import Iterator
from typing import NamedTuple

from iternlu.core.errors import DataError
from iternlu.text.words import MAX_CHARACTERS, TOO_LONG

_READ_BYTES = 1 << 16
# Longer than any line within the limit, since UTF-8 takes at most four bytes a character.
_LINE_BYTES = 4 * MAX_CHARACTERS + 8
BLOCK_LINES = 256


class Block(NamedTuple):
    first: int  # Lines count from 1.
    lines: list[bytes]


class Arrivals:
    """Reads a little ahead in a thread, so that no answer is held up by the wait for input."""

    def __init__(self, descriptor: int) -> None:
        self._blocks: queue.Queue[Block | Exception | None] = queue.Queue(16)
        self.ended = False
        threading.Thread(target=self._read, args=(descriptor,), daemon=True).start()

    def is_waiting(self) -> bool:
        return not self._blocks.empty()

    def take(self) -> Block | None:
        """The next block, once it has come, or None at the end."""
        block = None if self.ended else self._blocks.get()
        if isinstance(block, Exception):
            raise block
        self.ended = block is None
        return block

    def _read(self, descriptor: int) -> None:
        first = 1
        try:
            for lines in _arriving_lines(descriptor):
                if first == 1 and lines[0].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise DataError("stdin is UTF-16; convert it to UTF-8, for example with iconv")
                for start in range(0, len(lines), BLOCK_LINES):
                    self._blocks.put(Block(first + start, lines[start : start + BLOCK_LINES]))
                first += len(lines)
        except Exception as error:
            self._blocks.put(error)
        self._blocks.put(None)


def decode(line: bytes) -> tuple[str, str | None]:
    """The line's text, or no text and the reason."""
    if len(line) >= _LINE_BYTES:
        return "", TOO_LONG
    try:
        text = line.removesuffix(b"\r").decode("utf-8-sig")
    except UnicodeDecodeError:
        return "", "the line is not UTF-8; convert the input, for example with iconv"
    return (text, None) if len(text) <= MAX_CHARACTERS else ("", TOO_LONG)


def _arriving_lines(descriptor: int) -> Iterator[list[bytes]]:
    """Whatever whole lines have come: one at a time from a person, thousands from a file."""
    pending = b""
    while block := os.read(descriptor, _READ_BYTES):
        *lines, pending = (pending + block).split(b"\n")
        pending = pending[:_LINE_BYTES]
        if lines:
            yield lines
    if pending:
        yield [pending]
