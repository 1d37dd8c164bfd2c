"""The formats. Each file here is one, with `NAME`, `recognises` and `read`.

One that can be written also has `TARGET`. A higher `TURN` is asked later, for looser signs.
"""

import importlib
import pkgutil
from functools import cache
from typing import Protocol

from iternlu.formats.reading import Reading
from iternlu.formats.sources import DataFile


class Format(Protocol):
    NAME: str

    def recognises(self, file: DataFile) -> bool: ...

    def read(self, file: DataFile, into: Reading) -> None: ...


@cache
def all_formats() -> list[Format]:
    found = [
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    ]
    return sorted(found, key=lambda module: getattr(module, "TURN", 0))
