"""Stack-Propagation, with BERT in place of its self-attentive encoder."""

from pydantic import NonNegativeFloat, NonNegativeInt

from iternlu.core.settings import Auto, Rate
from iternlu.nn.settings import BERT_BASE, Optimiser, Precision
from iternlu.nn.systems.stack_propagation import StackPropagation, StackSettings


class StackBertSettings(StackSettings):
    precision: Precision = "auto"
    encoder: str = BERT_BASE
    optimiser: Optimiser = "adamw"
    encoder_learning_rate: Rate | Auto = 1e-5
    weight_decay: NonNegativeFloat = 0.01
    max_gradient_norm: NonNegativeFloat = 5.0
    patience: NonNegativeInt = 50

    self_attentive: bool = False


class StackPropagationBert(StackPropagation):
    settings_type = StackBertSettings


SYSTEM = StackPropagationBert
