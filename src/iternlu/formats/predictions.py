"""Predictions as JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from iternlu.core.data import Dataset
from iternlu.core.errors import DataError
from iternlu.core.files import replacing
from iternlu.core.prediction import Prediction


def json_line(record: dict[str, Any]) -> bytes:
    # The error handler writes a lone surrogate as the JSON escape that stands for it.
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def write_predictions(path: Path, predictions: Iterable[Prediction]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_stream = path.exists() and not path.is_file()
        with path.open("wb") if is_stream else replacing(path.resolve()) as file:
            file.writelines(json_line(prediction.to_dict()) for prediction in predictions)
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}; choose another file") from None


def check_not_data(path: Path, data: Dataset) -> None:
    """Refuse to write predictions over a file that is being read."""
    if path.exists() and any(file.exists() and path.samefile(file) for file in data.files):
        raise DataError(f"{path} is the data being scored; write the predictions to another file")
