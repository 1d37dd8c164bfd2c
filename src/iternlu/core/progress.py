"""How training tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    step: int
    steps: int
    epoch: int
    epochs: int
    loss: float
    seconds_left: float
    # Sentence accuracy on the development data, at the last epoch's end.
    dev_accuracy: float | None


ProgressListener = Callable[[Progress], None]
