"""From an experiment's file to its runs, with its names, settings and data checked."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from iternlu.core.errors import SettingsError
from iternlu.experiments.corpora import Corpus, read_corpus
from iternlu.experiments.results import Cell, Recipe, spell
from iternlu.experiments.spec import MAX_RUNS, Spec, SystemSpec
from iternlu.training.pipeline import find_system, resolve_settings

_PATH_SETTINGS = ("encoder", "glove")


class Plan:
    def __init__(self, spec: Spec, path: Path, benchmarks: Path | None) -> None:
        self._spec, self._folder = spec, path.parent
        self.recipes: dict[Cell, Recipe] = {}
        try:
            self._check()
            self.corpora = {
                name: read_corpus(name, data, self._folder, benchmarks)
                for name, data in spec.data.items()
            }
            # Seed by seed, so that an experiment that is stopped early has whole tables.
            for seed, data, entry in product(dict.fromkeys(spec.seeds), spec.data, spec.systems):
                self._add(entry, data, seed)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None

    def _check(self) -> None:
        spec = self._spec
        known = {key for entry in spec.systems for key in _setting_names(entry)}
        if unknown := spec.settings.keys() - known:
            raise SettingsError(f"no system here has the setting {min(unknown)!r}; correct it")
        for entry in spec.systems:
            if unknown := entry.on.keys() - spec.data.keys():
                raise SettingsError(f"on.{min(unknown)} is none of {', '.join(spec.data)}")
            if entry.inference_iterations and "iterations" not in _setting_names(entry):
                raise SettingsError(f"{entry.system} has no inference_iterations; remove them")
        rows = sum(
            math.prod(map(len, _sweeps(self._choices(entry, data)).values()))
            for entry, data in product(spec.systems, spec.data)
        )
        if rows * len(spec.seeds) * len(spec.sizes) > MAX_RUNS:
            raise SettingsError(f"more runs than the limit of {MAX_RUNS:,}; split the experiment")

    def _choices(self, entry: SystemSpec, data: str) -> dict[str, Any]:
        shared = {k: v for k, v in self._spec.settings.items() if k in _setting_names(entry)}
        choices = shared | entry.settings | entry.on.get(data, {})
        if "seed" in choices:
            raise SettingsError("an experiment takes its seeds from `seeds`; remove `seed`")
        if empty := [key for key, values in choices.items() if values == []]:
            raise SettingsError(f"the setting {empty[0]} has no values; list some")
        return choices

    def _add(self, entry: SystemSpec, data: str, seed: int) -> None:
        corpus = self.corpora[data]
        published = resolve_settings(entry.system, "paper", {"seed": seed}).model_dump()
        for name, choices in _rows(entry.name or entry.system, self._choices(entry, data)):
            choices = {key: self._located(key, value) for key, value in choices.items()}
            try:
                resolved = resolve_settings(entry.system, entry.preset, choices | {"seed": seed})
            except SettingsError as error:
                raise SettingsError(f"{name}: {error}") from None
            settings = resolved.model_dump()
            published["device"] = settings.get("device")  # Where it runs is no departure.
            most = math.inf if settings.get("tied") else settings.get("iterations", 0)
            for size in _sizes(self._spec, corpus):
                cell = Cell(name, data, size, seed)
                if cell in self.recipes:
                    raise SettingsError(f"two rows are called {name!r}; give one a `name`")
                self.recipes[cell] = Recipe(
                    system=entry.system,
                    settings=settings,
                    departures={k: v for k, v in settings.items() if v != published[k]},
                    data_hash=corpus.digest,
                    size=size,
                    intent_policy=self._spec.intents,
                    inference_iterations=sorted(
                        {n for n in entry.inference_iterations if n <= most}
                    ),
                )

    def _located(self, key: str, value: Any) -> Any:
        """A path is relative to the experiment's file."""
        is_path = key in _PATH_SETTINGS and value and (self._folder / str(value)).exists()
        return str((self._folder / str(value)).resolve()) if is_path else value


def _setting_names(entry: SystemSpec) -> set[str]:
    return set(find_system(entry.system).settings_type.model_fields)


def _sweeps(choices: dict[str, Any]) -> dict[str, list[Any]]:
    return {key: values for key, values in choices.items() if isinstance(values, list)}


def _rows(name: str, choices: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    sweeps = _sweeps(choices)
    for values in product(*sweeps.values()):
        swept = dict(zip(sweeps, values, strict=True))
        yield f"{name}, {spell(swept)}" if swept else name, choices | swept


def _sizes(spec: Spec, corpus: Corpus) -> list[int | None]:
    """None stands for all the examples, as does any size that the data does not exceed."""
    count = len(corpus.train.examples)
    return list(dict.fromkeys(None if n == "all" or n >= count else n for n in spec.sizes))
