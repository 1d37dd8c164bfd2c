"""Everything about a model except its weights and tokenizer."""

from typing import Any

from pydantic import BaseModel, ConfigDict, PositiveInt

from iternlu.core.labels import Labels
from iternlu.core.settings import Decoding, WordRule
from iternlu.text.classes import ClassTable
from iternlu.text.synonyms import SynonymTable


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    backend: str
    labels: Labels
    words: WordRule
    classes: ClassTable = {}
    # The most pieces that a network reads at once.
    window: PositiveInt | None
    decoding: Decoding
    synonyms: SynonymTable
    # Texts of punctuation alone get no intent, except these, which were among the examples.
    taught_punctuation: tuple[str, ...]

    # A record of how the model was made. Parsing never reads it, so settings are free to change.
    iternlu_version: str
    system: str
    settings: dict[str, Any]
    data_hash: str
    training: dict[str, Any] = {}
