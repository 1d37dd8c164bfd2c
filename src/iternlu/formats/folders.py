"""The files in a folder that may hold examples, and the splits that their names give them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from iternlu.core.data import standard_split
from iternlu.core.errors import DataError
from iternlu.core.model_mark import holds_output

# A folder may well hold code, documents and pictures too.
_DATA_NAME = re.compile(
    r"(?i)label|(?!\.|readme).*\."
    r"(in|out|jsonl?|ndjson|ya?ml|[ct]sv|conll|iob2?|bio|txt|md|xlsx|zip|train|dev|valid|test)"
)


def files_in_folder(folder: Path) -> dict[Path, str | None]:
    """Each file, with its split. Links to other folders are listed, but not followed."""
    return _with_splits(folder, list(_walk(folder)))


def files_in_zip(root: Path, members: Iterable[Path]) -> dict[Path, str | None]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith((".", "__MACOSX")) for part in path.relative_to(root).parts)

    return _with_splits(
        root, sorted(p for p in members if _DATA_NAME.fullmatch(p.name) and not is_hidden(p))
    )


def split_in_name(path: Path) -> str | None:
    return _parts(path)[0]


def _without_rasa_extras(paths: list[Path]) -> list[Path]:
    """Of a Rasa project, only `data` holds examples: the rest is its domain, tests and results."""
    with_config = {path.parent for path in paths if path.name == "config.yml"}
    with_data = {above.parent for path in paths for above in path.parents if above.name == "data"}
    projects = with_config & with_data

    def is_extra(path: Path) -> bool:
        project = next((above for above in path.parents if above in projects), None)
        return project is not None and project / "data" not in path.parents

    return [path for path in paths if not is_extra(path)] if projects else paths


def _with_splits(folder: Path, paths: list[Path]) -> dict[Path, str | None]:
    parts = {path: _parts(path) for path in _without_rasa_extras(paths)}
    namesakes = Counter((path.parent, rest) for path, (_, rest) in parts.items())
    splits = {}
    for path, (named, rest) in parts.items():
        # nlu_test.yml is a split beside nlu_train.yml or nlu.yml; covid_test.yml alone is a topic.
        beside_others = named if namesakes[path.parent, rest] > 1 else None
        parents = map(standard_split, reversed(path.relative_to(folder).parent.parts))
        splits[path] = (
            standard_split(path.stem) or beside_others or next(filter(None, parents), None)
        )
    return splits


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(f"{error.filename}: {error.strerror}; make it readable")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        if "pyvenv.cfg" in files or (holds_output(Path(parent)) and Path(parent) != folder):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if _DATA_NAME.fullmatch(name))
        yield from filter(Path.is_symlink, (Path(parent, name) for name in folders))


def _parts(path: Path) -> tuple[str | None, tuple[str, ...]]:
    """The split that a word of a file's name stands for, and the other words."""
    words = re.split(r"[-_. ]+", path.name.lower())
    named = next(filter(None, map(standard_split, words)), None)
    return named, tuple(word for word in words if not standard_split(word))
