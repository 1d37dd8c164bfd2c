"""What a neural system gives the training loop and the exporter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from iternlu.core.labels import Labels
from iternlu.core.settings import Settings
from iternlu.nn.batch import Batch, Targets
from iternlu.nn.blocks.encoder import Encoder

SettingsType = TypeVar("SettingsType", bound=Settings)

_WARM_UP = 0.1


class Logits(NamedTuple):
    intents: Tensor  # [sentences, intent classes]
    tags: Tensor  # [sentences, words, tags]


@dataclass(frozen=True)
class Update:
    """One loss, and the optimisers that take a step on it. The loop runs each on every batch."""

    loss: Callable[[Batch, Targets], Tensor]
    optimisers: list[torch.optim.Optimizer]


class System(nn.Module, Generic[SettingsType]):
    """A subclass names its settings and defines `forward`; the rest it overrides as it needs."""

    settings_type: ClassVar[type[Settings]]
    # The preset that applies when the user names none.
    preset: ClassVar[str] = "paper"

    def __init__(self, settings: SettingsType, encoder: Encoder, labels: Labels) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = encoder
        self.labels = labels

    def forward(self, batch: Batch) -> Logits:
        raise NotImplementedError

    def loss(self, batch: Batch, targets: Targets) -> Tensor:
        return self.joint_loss(self(batch), targets)

    def updates(self) -> list[Update]:
        return [Update(self.loss, self.optimisers(self.parameters()))]

    def rate_factor(self, step: int, steps: int) -> float:
        """What the learning rates are multiplied by at this step."""
        if self.settings.schedule == "constant":
            return 1.0
        return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)

    def joint_loss(self, logits: Logits, targets: Targets) -> Tensor:
        """Cross-entropy, summed over a sentence's intent and tags, and averaged over sentences."""
        intents = cross_entropy(logits.intents.float(), targets.intents, reduction="sum")
        tags = cross_entropy(
            logits.tags.flatten(0, 1).float(),
            targets.tags.flatten(),
            reduction="sum",
            label_smoothing=self.settings.tag_smoothing,
        )
        return (intents + tags) / len(targets.intents)

    def optimisers(self, parameters: Iterable[nn.Parameter]) -> list[torch.optim.Optimizer]:
        """Fused AdamW, with Adam on only the touched rows of sparse embedding tables."""
        in_encoder = set(self.encoder.parameters())
        sparse = {m.weight for m in self.modules() if isinstance(m, nn.Embedding) and m.sparse}
        groups: dict[tuple[bool, float], list[nn.Parameter]] = {}
        for parameter in parameters:
            if parameter.requires_grad:
                is_encoder = parameter in in_encoder
                rate = self._encoder_rate() if is_encoder else self.settings.learning_rate
                groups.setdefault((parameter in sparse, rate), []).append(parameter)
        return [
            torch.optim.SparseAdam(group, rate)
            if is_sparse
            else torch.optim.AdamW(group, rate, weight_decay=self.settings.weight_decay, fused=True)
            for (is_sparse, rate), group in groups.items()
        ]

    def _encoder_rate(self) -> float:
        if self.settings.encoder_learning_rate != "auto":
            return self.settings.encoder_learning_rate
        return min(self.encoder.safe_learning_rate, self.settings.learning_rate)
