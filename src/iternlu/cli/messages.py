"""Notes, warnings and errors, all on stderr."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def show_error(message: str) -> None:
    _show(typer.style("error: ", fg="red", bold=True), message)


@contextmanager
def show_log() -> Iterator[None]:
    log, handler = logging.getLogger("iternlu"), _Handler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        is_warning = record.levelno >= logging.WARNING
        _show(typer.style("warning: ", fg="yellow") if is_warning else "", record.getMessage())


def _show(heading: str, message: str) -> None:
    typer.echo(heading + printable(message), file=sys.stderr)
