"""The public functions. The command line is a thin layer over them."""

import importlib
import importlib.util
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from iternlu.core import splits
from iternlu.core.data import Dataset, Example
from iternlu.core.errors import DataError, MissingExtraError, ModelError
from iternlu.core.prediction import Prediction
from iternlu.core.progress import ProgressListener
from iternlu.core.settings import read_config
from iternlu.formats.predictions import check_not_data, write_predictions
from iternlu.runtime.folder import damaged, read_folder
from iternlu.runtime.model import Model
from iternlu.scoring import Scores, score_examples
from iternlu.text.words import check_lengths

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = PathLike | Dataset | Iterable[PathLike | Example | Prediction]

# The module behind each backend that a manifest can name. It has `load_backend(manifest, files)`.
_BACKENDS = {"onnx": "iternlu.runtime.onnx_backend"}
_TRAIN_EXTRA = ("torch", "transformers", "onnx", "onnxscript", "filelock")


def train(
    data: Data,
    output: PathLike,
    *,
    dev: Data | None = None,
    preset: str | None = None,
    system: str = "iternlu",
    encoder: PathLike | None = None,
    seed: int | None = None,
    config: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    on_progress: ProgressListener | None = None,
) -> Model:
    """Train a model, save it in the folder `output`, and return it.

    Later choices win: the preset, the `config` file, `settings`, then `encoder` and `seed`.
    If the same call was stopped earlier, training resumes.
    """
    if missing := [name for name in _TRAIN_EXTRA if importlib.util.find_spec(name) is None]:
        raise MissingExtraError(
            f"training needs {', '.join(missing)}; install iternlu with its [train] extra, "
            "for example `pip install '.[train]'` in its source folder"
        )
    training, development = splits.for_training(read(data, encoding=encoding))
    if dev is not None:
        development = _read(dev, encoding, "dev")
        training = splits.without(training, development)
    check_lengths(training.examples + development.examples)
    choices = {**(read_config(Path(config)) if config else {}), **(settings or {})}
    if encoder is not None:
        choices["encoder"] = os.fspath(encoder)
    if seed is not None:
        choices["seed"] = seed

    from iternlu.training.pipeline import resolve_settings, train_model

    resolved = resolve_settings(system, preset, choices)
    train_model(system, resolved, training, development.examples, Path(output), on_progress)
    return load(output)


def load(folder: PathLike, *, threads: int | None = None) -> Model:
    """Load a model folder. `threads` bounds the cores that `parse_many` uses."""
    manifest, files = read_folder(Path(folder))
    if manifest.backend not in _BACKENDS:
        raise ModelError(f"{folder} needs the backend {manifest.backend!r}; upgrade iternlu")
    module = importlib.import_module(_BACKENDS[manifest.backend])
    try:
        backend = module.load_backend(manifest, files)
    except Exception as error:  # Native libraries raise their own kinds.
        raise damaged(Path(folder), " ".join(str(error).split())) from error
    return Model(manifest, backend, threads)


def evaluate(
    model: Model | PathLike,
    data: Data,
    *,
    predictions: PathLike | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score a model on labelled data, and write its answers to `predictions` if that is given."""
    model = model if isinstance(model, Model) else load(model)
    dataset = _read(data, encoding, "test")
    examples = dataset.examples
    check_lengths(examples)
    if predictions is not None:
        check_not_data(Path(predictions), dataset)
    answers = model.parse_many(example.text for example in examples)
    if predictions is not None:
        write_predictions(Path(predictions), answers)
    return score_examples(examples, [answer.to_example() for answer in answers])


def score(reference: Data, predictions: Data, *, encoding: str | None = None) -> Scores:
    """Score anyone's predictions, given in the order of the reference's examples."""
    wanted, found = (_read(data, encoding, "test").examples for data in (reference, predictions))
    scores = score_examples(wanted, found)
    if scores.intent_accuracy is None and any(example.intents for example in wanted):
        log.warning("no prediction has an intent, so only the slots are scored")
    return scores


def read(data: Data, *, encoding: str | None = None) -> Dataset:
    """One data set from files, folders, examples or predictions."""
    return _read(data, encoding, split=None)


def _read(data: Data, encoding: str | None, split: str | None) -> Dataset:
    from iternlu.formats.finder import read_files  # Parsing starts sooner without it.

    paths = []
    if not isinstance(data, Dataset):
        items = [data] if isinstance(data, str | os.PathLike) else list(data)
        if not items:
            raise DataError("no data was given; pass paths or Example objects")
        paths = [Path(item) for item in items if not isinstance(item, Example | Prediction)]
        given = [item.to_example() if isinstance(item, Prediction) else item for item in items]
        data = Dataset(tuple(item for item in given if isinstance(item, Example)))
    in_memory = splits.for_scoring(data, split) if split else data
    return read_files(paths, encoding, split) + in_memory if paths else in_memory
