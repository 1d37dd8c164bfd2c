"""The systems. Each file here is one, named after the file, and sets `SYSTEM` to its class."""

import importlib
import pkgutil
from typing import Any

from iternlu.core.errors import SettingsError
from iternlu.nn.system import System


def system_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def find_system(name: str) -> type[System[Any]]:
    if name not in system_names():
        raise SettingsError(f"there is no system {name!r}; use {', '.join(system_names())}")
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    return module.SYSTEM
