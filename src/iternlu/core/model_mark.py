"""How a model folder is told from any other folder."""

import re
from pathlib import Path

MANIFEST_FILE = "manifest.json"
FORMAT = "iternlu-model"

_MARK = re.compile(rf'"format":\s*"{FORMAT}"'.encode())


def holds_model(folder: Path) -> bool:
    """True even if the manifest is cut short, since the mark comes first in it."""
    manifest = folder / MANIFEST_FILE
    return manifest.is_file() and bool(_MARK.search(manifest.read_bytes()))
