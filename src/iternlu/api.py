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
from iternlu.runtime.chain import TRANSITIONS_FILE, ChainBackend, load_transitions
from iternlu.runtime.folder import damaged, read_folder
from iternlu.runtime.model import Model
from iternlu.scoring import Scores, score_examples
from iternlu.text.words import check_lengths

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = PathLike | Dataset | Iterable[PathLike | Example | Prediction]

# The module behind each backend that a manifest can name. It has `load_backend(manifest, files)`.
_BACKENDS = {"onnx": "iternlu.runtime.onnx_backend", "tables": "iternlu.runtime.table_backend"}
_TRAIN_EXTRA = (
    "torch",
    "transformers",
    "onnx",
    "onnxscript",
    "filelock",
    "scipy",
    "pycrfsuite",
    "plotly",
)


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
    benchmarks: PathLike | None = None,
    on_progress: ProgressListener | None = None,
) -> Model:
    """Train a model, save it in the folder `output`, and return it.

    Later choices win: the preset, the `config` file, `settings`, then `encoder` and `seed`.
    If the same call was stopped earlier, training resumes.
    """
    require_train_extra()
    training, development = splits.for_training(_read(data, encoding, benchmarks, None))
    if dev is not None:
        development = _read(dev, encoding, benchmarks, "dev")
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
        if TRANSITIONS_FILE in files:
            backend = ChainBackend(backend, load_transitions(files[TRANSITIONS_FILE]))
    except Exception as error:  # Native libraries raise their own kinds.
        raise damaged(Path(folder), " ".join(str(error).split())) from error
    return Model(manifest, backend, threads)


def evaluate(
    model: Model | PathLike,
    data: Data,
    *,
    predictions: PathLike | None = None,
    encoding: str | None = None,
    benchmarks: PathLike | None = None,
) -> Scores:
    """Score a model on labelled data, and write its answers to `predictions` if that is given."""
    model = model if isinstance(model, Model) else load(model)
    dataset = _read(data, encoding, benchmarks, "test")
    examples = dataset.examples
    check_lengths(examples)
    if predictions is not None:
        check_not_data(Path(predictions), dataset)
    answers = model.parse_many(example.text for example in examples)
    if predictions is not None:
        write_predictions(Path(predictions), answers)
    return score_examples(examples, [answer.to_example() for answer in answers])


def score(
    reference: Data,
    predictions: Data,
    *,
    encoding: str | None = None,
    benchmarks: PathLike | None = None,
) -> Scores:
    """Score anyone's predictions, given in the order of the reference's examples."""
    wanted, found = (
        _read(data, encoding, benchmarks, "test").examples for data in (reference, predictions)
    )
    scores = score_examples(wanted, found)
    if scores.intent_accuracy is None and any(example.intents for example in wanted):
        log.warning("no prediction has an intent, so only the slots are scored")
    return scores


def read(data: Data, *, encoding: str | None = None, benchmarks: PathLike | None = None) -> Dataset:
    """One data set from files, folders, benchmarks' names, examples or predictions.

    `benchmarks` is the folder that holds the benchmarks, and that missing ones are downloaded to.
    """
    return _read(data, encoding, benchmarks, split=None)


def require_train_extra() -> None:
    if missing := [name for name in _TRAIN_EXTRA if importlib.util.find_spec(name) is None]:
        raise MissingExtraError("train", missing)


def _read(
    data: Data, encoding: str | None, benchmarks: PathLike | None, split: str | None
) -> Dataset:
    # Parsing starts sooner without these.
    from iternlu.formats.benchmarks import names_benchmark, read_benchmark
    from iternlu.formats.finder import read_files

    def part(whole: Dataset) -> Dataset:
        return splits.for_scoring(whole, split) if split else whole

    if isinstance(data, Dataset):
        return part(data)
    items = [data] if isinstance(data, str | os.PathLike) else list(data)
    if not items:
        raise DataError("no data was given; pass paths or Example objects")
    places = [os.fspath(item) for item in items if not isinstance(item, Example | Prediction)]
    paths = [Path(place) for place in places if not names_benchmark(place)]
    found = read_files(paths, encoding, split) if paths else Dataset(())
    for name in dict.fromkeys(filter(names_benchmark, places)):
        found += part(read_benchmark(name, Path(benchmarks) if benchmarks else None))
    given = [item.to_example() if isinstance(item, Prediction) else item for item in items]
    return found + part(Dataset(tuple(item for item in given if isinstance(item, Example))))
