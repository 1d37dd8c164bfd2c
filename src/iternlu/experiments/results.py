"""What is kept of a run."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from iternlu.scoring import Scores
from iternlu.scoring.intent_policy import IntentPolicy


class Cell(NamedTuple):
    """A run's place in the experiment. Runs that differ only in seed make one row of a table."""

    name: str  # The system as the experiment names it, with its swept settings.
    data: str
    size: int | None  # How many training examples were drawn, or None for all of them.
    seed: int


class Served(NamedTuple):
    """A trained IterNLU on the test data, with this many repetitions at inference."""

    iterations: int
    seconds: float
    test: Scores


class Result(BaseModel):
    model_config = ConfigDict(frozen=True)

    cell: Cell
    system: str
    settings: dict[str, Any]
    # The settings that differ from the system's published recipe.
    departures: dict[str, Any]
    intent_policy: IntentPolicy
    data_hash: str
    iternlu_version: str

    examples: int
    parameters: int
    epochs: int
    hardware: str
    training_seconds: float
    inference_seconds: float  # For the whole test set.

    dev: Scores | None
    test: Scores
    served: list[Served]
    # For each test sentence: 1 if it is wholly right, then its right, wanted and found slots.
    sentences: list[tuple[int, int, int, int]]


class Failure(NamedTuple):
    cell: Cell
    message: str
