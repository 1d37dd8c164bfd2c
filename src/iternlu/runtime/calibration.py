"""From a network's probabilities to confidences that are right as often as they say."""

import numpy as np
from pydantic import BaseModel, ConfigDict

from iternlu.runtime.backend import Floats

_TINY = 1e-30
_SURE = 1e-7  # The least that float32 can tell from 1.


class Calibration(BaseModel):
    """The defaults change nothing."""

    model_config = ConfigDict(frozen=True)

    # An intent's score weighs the network's log-probability, and closeness to its examples.
    network_weight: float = 1.0
    closeness_weight: float = 0.0
    # The closeness at which a text is as likely on another topic, and how fast those odds change.
    edge: float = 0.0
    edge_width: float = 1.0
    # A line through the log-odds of a slot's least probable tag.
    slot_slope: float = 1.0
    slot_shift: float = 0.0

    def intents(self, network: Floats, closeness: Floats, several: bool) -> Floats:
        """Each class's chance, supposing that the text is on one of the model's topics."""
        if several:
            return sigmoid(self.network_weight * log_odds(network))
        scores = self.network_weight * np.log(network + _TINY) + self.closeness_weight * closeness
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True)

    def on_topic(self, nearest: Floats) -> Floats:
        return sigmoid((nearest - self.edge) / self.edge_width)

    def slots(self, least: Floats) -> Floats:
        return sigmoid(self.slot_slope * log_odds(least) + self.slot_shift)


def log_odds(chance: Floats) -> Floats:
    return np.log((chance + _TINY) / (1 - chance + _SURE))


def sigmoid(score: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -score))
