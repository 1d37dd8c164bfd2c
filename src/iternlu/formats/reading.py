"""What every format reads from, and what it writes into."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import chardet

from iternlu.core.data import Dataset, Example, NamedList, Origin, Synonym
from iternlu.core.errors import DataError

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 256_000_000
_FAULTS_SHOWN = 20


class Fault(DataError):  # noqa: N818
    """A data error that knows its place."""

    def __init__(self, origin: Origin, message: str) -> None:
        super().__init__(f"{origin}: {message}")


class NotText(Fault):
    """A file is binary."""


@dataclass
class DataFile:
    path: Path
    encoding: str | None = None

    def at(self, line: int | None = None, item: str | None = None) -> Origin:
        return Origin(str(self.path), line, item)

    @cached_property
    def text(self) -> str:
        """The content, with every kind of line end as a line feed."""
        try:
            with self.path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise Fault(self.at(), f"{error.strerror}; check the path") from None
        if len(content) > MAX_FILE_BYTES:
            raise Fault(self.at(), f"larger than the limit of {MAX_FILE_BYTES:,} bytes; split it")
        # Plain ASCII with a + or a ~{ in it would pass for UTF-7 or HZ.
        options: dict[str, Any] = {
            "max_bytes": MAX_FILE_BYTES,
            "exclude_encodings": ["utf-7", "hz"],
        }
        encoding = self.encoding or chardet.detect(content, **options)["encoding"]
        if encoding is None:
            raise NotText(
                self.at(), "not a text file; save it as UTF-8, without control characters"
            )
        if not self.encoding and not re.match("(?i)ascii|utf", encoding):
            log.warning(f"{self.path}: not UTF-8, so read as {encoding}; --encoding names another")
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise Fault(self.at(), f"{error}; name the file's encoding with --encoding") from None
        text = text.removeprefix("\ufeff")
        return re.sub("\r\n?", "\n", text) if "\r" in text else text

    def lines(self) -> Iterator[tuple[Origin, str]]:
        """Each line, trimmed, with its place. One at a time, since a copy of them all is slow."""
        file = str(self.path)
        for number, line in enumerate(re.finditer(r".*\n|.+", self.text), 1):
            yield Origin(file, number), line[0].strip()

    def sibling(self, name: str) -> "DataFile | None":
        """The file of this name, in any usual letter case, in the same folder."""
        spellings = (name, name.upper(), name.title(), name.capitalize())
        found = next(filter(Path.is_file, map(self.path.with_name, spellings)), None)
        return DataFile(found, self.encoding) if found else None


@dataclass(slots=True)
class _Place:
    faults: list[str]
    origin: Origin

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, DataError):
            self.faults.append(
                str(error) if isinstance(error, Fault) else f"{self.origin}: {error}"
            )
        return isinstance(error, DataError)


@dataclass
class Reading:
    """Collects content, and every fault, so that a user sees them all at once."""

    examples: list[Example] = field(default_factory=list)
    synonyms: list[Synonym] = field(default_factory=list)
    lookups: list[NamedList] = field(default_factory=list)
    patterns: list[NamedList] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    # Every file that a format took, with those read beside it, such as a `label`.
    files: set[Path] = field(default_factory=set)

    def warn(self, origin: Origin, message: str) -> None:
        log.warning(f"{origin}: {message}")

    def at(self, origin: Origin) -> "_Place":
        """Note a data error in the block as a fault at this place, and carry on after it."""
        return _Place(self.faults, origin)

    def finish(self) -> Dataset:
        if self.faults:
            hidden = len(self.faults) - _FAULTS_SHOWN
            more = [f"and {hidden:,} more"] if hidden > 0 else []
            raise DataError("\n".join(self.faults[:_FAULTS_SHOWN] + more))
        return Dataset(
            tuple(self.examples),
            tuple(self.synonyms),
            tuple(self.lookups),
            tuple(self.patterns),
            frozenset(self.files),
        )
