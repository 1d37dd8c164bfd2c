"""Data sets and predictions in the native format, and files that are written whole."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from iternlu.core.data import Dataset, Example, NamedList, Slot
from iternlu.core.errors import DataError
from iternlu.core.files import replacing
from iternlu.core.prediction import Prediction


def json_line(record: dict[str, Any]) -> bytes:
    # The error handler writes a lone surrogate as the JSON escape that stands for it.
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def write_file(path: Path, parts: Iterable[bytes]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_stream = path.exists() and not path.is_file()
        with path.open("wb") if is_stream else replacing(path.resolve()) as file:
            file.writelines(parts)
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}; choose another file") from None


def write_predictions(path: Path, predictions: Iterable[Prediction]) -> None:
    write_file(path, (json_line(prediction.to_dict()) for prediction in predictions))


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read, or to write two things to one."""
    taken = list(inputs)
    for path in filter(None, outputs):
        if any(_is_same(path, other) for other in taken):
            raise DataError(f"{path} is a file that this command also uses; write to another file")
        if path.is_dir():
            raise DataError(f"cannot write {path}: it is a folder; name a file")
        taken.append(path)


def resources_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.resources.json")


def write_dataset(path: Path, data: Dataset) -> None:
    write_file(path, (json_line(_example(example)) for example in data.examples))
    resources = {
        "synonyms": [_given(value=s.value, texts=s.texts, label=s.label) for s in data.synonyms],
        "lookups": _by_name(data.lookups),
        "patterns": _by_name(data.patterns),
    }
    if any(resources.values()) or resources_beside(path).exists():
        write_file(resources_beside(path), [json_line(resources)])


def _is_same(path: Path, other: Path) -> bool:
    both_exist = path.exists() and other.exists()
    return path.samefile(other) if both_exist else path.resolve() == other.resolve()


def _example(example: Example) -> dict[str, Any]:
    record: dict[str, Any] = {"text": example.text}
    if example.intents is not None:
        record["intent"] = example.intent
    several = example.intents if len(example.intents or ()) > 1 else None
    slots = [_slot(slot) for slot in example.slots]
    others = {"tokens": example.tokens, "split": example.split, "language": example.language}
    return record | _given(intents=several, slots=slots, **others)


def _slot(s: Slot) -> dict[str, Any]:
    return _given(
        start=s.start, end=s.end, label=s.label, value=s.value, role=s.role, group=s.group
    )


def _by_name(lists: Iterable[NamedList]) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for named in lists:
        merged.setdefault(named.name, []).extend(named.items)
    return merged


def _given(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
