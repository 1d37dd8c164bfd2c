"""The optimisers and the learning rates that the settings ask for."""

from collections.abc import Iterable

from torch import nn, optim

from iternlu.nn.blocks.encoder import Encoder
from iternlu.nn.settings import NeuralSettings

_DECAY = 0.9


def make_optimisers(
    network: nn.Module, parameters: Iterable[nn.Parameter], settings: NeuralSettings
) -> list[optim.Optimizer]:
    """One for each learning rate, and Adam on only the touched rows of sparse embedding tables."""
    modules = list(network.modules())
    sparse = {m.weight for m in modules if isinstance(m, nn.Embedding) and m.sparse}
    rates = {
        parameter: _encoder_rate(encoder, settings)
        for encoder in modules
        if isinstance(encoder, Encoder)
        for parameter in encoder.parameters()
    }
    groups: dict[tuple[bool, float], list[nn.Parameter]] = {}
    for parameter in parameters:
        if parameter.requires_grad:
            rate = rates.get(parameter, settings.learning_rate)
            groups.setdefault((parameter in sparse, rate), []).append(parameter)
    return [
        optim.SparseAdam(group, rate, (0.9, settings.beta2))
        if is_sparse
        else _dense(group, rate, settings)
        for (is_sparse, rate), group in groups.items()
    ]


def rate_factor(settings: NeuralSettings, step: int, steps: int) -> float:
    """What the learning rates are multiplied by at this step."""
    match settings.schedule:
        case "constant":
            return 1.0
        case "exponential":
            return _DECAY ** (step / settings.decay_steps)
        case "linear":
            rising = settings.warm_up * steps
            return min((step + 1) / max(rising, 1), (steps - step) / (steps - rising), 1)


def _dense(group: list[nn.Parameter], rate: float, settings: NeuralSettings) -> optim.Optimizer:
    decay = settings.weight_decay
    if settings.optimiser == "rmsprop":
        # TensorFlow's decay, which the papers' code used. PyTorch's is 0.99.
        return optim.RMSprop(group, rate, alpha=0.9, eps=1e-5, weight_decay=decay)
    kind = optim.AdamW if settings.optimiser == "adamw" else optim.Adam
    return kind(group, rate, (0.9, settings.beta2), weight_decay=decay, fused=True)


def _encoder_rate(encoder: Encoder, settings: NeuralSettings) -> float:
    if settings.encoder_learning_rate != "auto":
        return settings.encoder_learning_rate
    return min(encoder.safe_learning_rate, settings.learning_rate)
