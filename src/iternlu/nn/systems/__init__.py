"""The systems. Each file here is one, named after the file, and sets `SYSTEM` to its class."""

import importlib
import pkgutil
from typing import Any

from iternlu.nn.system import System


def neural_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def load_system(name: str) -> type[System[Any]]:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}").SYSTEM
