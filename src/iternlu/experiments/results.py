"""What decides a run, and what is kept of it."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel

from iternlu.scoring import Scores
from iternlu.scoring.intent_policy import IntentPolicy
from iternlu.scoring.scores import Counts


class Cell(NamedTuple):
    """A run's place in the experiment. Runs that differ only in seed make one row of a table."""

    name: str  # The system as the experiment names it, with its swept settings.
    data: str
    size: int | None  # How many training examples were drawn, or None for all of them.
    seed: int

    def __str__(self) -> str:
        size = f" ({self.size:,} examples)" if self.size else ""
        return f"{self.name} on {self.data}{size}, seed {self.seed}"


class Recipe(BaseModel):
    """Everything that a run's result depends on."""

    system: str
    settings: dict[str, Any]
    # The settings that differ from the system's published recipe.
    departures: dict[str, Any]
    data_hash: str
    size: int | None
    intent_policy: IntentPolicy
    inference_iterations: list[int]

    @property
    def key(self) -> str:
        """The same for the same run, whatever an experiment calls it."""
        digest = hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode())
        return f"{self.system}-seed{self.settings['seed']}-{digest.hexdigest()[:12]}"


class Served(NamedTuple):
    """A trained IterNLU on the test data, with this many repetitions at inference."""

    iterations: int
    seconds: float
    test: Scores


class Result(BaseModel):
    iternlu_version: str
    examples: int
    parameters: int
    epochs: int
    hardware: str
    training_seconds: float
    inference_seconds: float  # For the whole test set.
    warnings: list[str]
    predicts_sets: bool = False

    dev: Scores
    test: Scores
    served: list[Served]
    sentences: list[Counts]  # Of the test data.


class Run(NamedTuple):
    cell: Cell
    recipe: Recipe
    result: Result


def spell(settings: Mapping[str, Any]) -> str:
    """Settings as `--set` takes them."""
    return ", ".join(
        f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in settings.items()
    )
