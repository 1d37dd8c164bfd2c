"""An experiment's file."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from iternlu.core.errors import ExperimentError
from iternlu.core.settings import Depth, read_config
from iternlu.scoring.intent_policy import IntentPolicy

MAX_RUNS = 10_000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _by_name(value: Any) -> Any:
    return value if isinstance(value, dict) else {str(place): place for place in _listed(value)}


def _first_seeds(value: Any) -> Any:
    return list(range(min(value, MAX_RUNS + 1))) if isinstance(value, int) else value


def _short_for(key: str) -> BeforeValidator:
    """Lets a table be written as the value of its main key."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


Places = Annotated[list[str], BeforeValidator(_listed)]
Filled = Field(min_length=1)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class DataSpec(_Table):
    """Without `dev` and `test`, they are the splits of `train`."""

    train: Places
    dev: Places = []
    test: Places = []


class SystemSpec(_Table):
    system: str
    name: str | None = None
    preset: str | None = None
    # A list of values makes a row for each.
    settings: dict[str, Any] = {}
    # Further settings for a data set, by its name.
    on: dict[str, dict[str, Any]] = {}
    # Each trained IterNLU is also tested with these numbers of repetitions.
    inference_iterations: list[Depth] = []


class Spec(_Table):
    title: str = ""
    data: Annotated[
        dict[str, Annotated[DataSpec, _short_for("train")]], Filled, BeforeValidator(_by_name)
    ]
    systems: Annotated[list[Annotated[SystemSpec, _short_for("system")]], Filled]
    seeds: Annotated[list[NonNegativeInt], Filled, BeforeValidator(_first_seeds)] = [0]
    sizes: Annotated[list[PositiveInt | Literal["all"]], Filled] = ["all"]
    intents: IntentPolicy = "whole"
    # For every system that has them.
    settings: dict[str, Any] = {}


def read_spec(path: Path) -> Spec:
    try:
        return Spec.model_validate({"title": path.stem} | read_config(path))
    except ValidationError as error:
        raise ExperimentError("\n".join(f"{path}: {_explain(e)}" for e in error.errors())) from None


def _explain(problem: Any) -> str:
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    if problem["type"] == "missing":
        return f"the key {key} is missing; add it"
    if problem["type"] == "extra_forbidden":
        return f"there is no key {key}; correct it or, if it is a setting, put it under `settings`"
    return f"{key}: {problem['msg']}"
