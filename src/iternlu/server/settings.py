"""What the server's owner chooses, and the limits that are the same for everyone."""

from dataclasses import dataclass, field
from pathlib import Path

MAX_BODY_BYTES = 1 << 20
MAX_BATCH_TEXTS = 1_000
BODY_SECONDS = 30
DEFAULT_QUEUE = 512


@dataclass(frozen=True)
class ServerSettings:
    folder: Path  # A model, or a folder of models.
    token: str | None = field(default=None, repr=False)
    no_token: bool = False  # The choice to answer anyone, on any address.
    threshold: float | None = None
    max_queue: int = DEFAULT_QUEUE
    cors: tuple[str, ...] = ()
