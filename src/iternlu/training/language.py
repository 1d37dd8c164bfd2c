"""Choosing an encoder for the language of the examples."""

import logging
from collections.abc import Sequence

from iternlu.core.data import Example
from iternlu.nn.blocks.pretrained import vocabulary_of
from iternlu.text.words import folded_words

log = logging.getLogger(__name__)

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SAMPLE = 2000
# The share of foreign-looking sentences past which the data is not taken as English.
_FOREIGN_SHARE = 0.25


def choose_encoder(examples: Sequence[Example]) -> str:
    sample = examples[:: 1 + len(examples) // _SAMPLE]
    if foreign_share(sample, vocabulary_of(ENGLISH)) <= _FOREIGN_SHARE:
        return ENGLISH
    log.warning(
        f"the text does not look English, so the encoder is the multilingual {MULTILINGUAL}; "
        "--encoder names another"
    )
    return MULTILINGUAL


def foreign_share(examples: Sequence[Example], english: set[str]) -> float:
    """By each example's words outside its slots, since names are foreign in any language.

    The language that a file declares is not asked: tools write `en` unless told otherwise.
    """
    verdicts = []
    for example in examples:
        text = example.text
        for slot in example.slots:
            text = text[: slot.start].ljust(slot.end) + text[slot.end :]
        words = [w for w in folded_words(text) if w[0].isalpha() and (w[2:] or not w.isascii())]
        unknown = sum(not word.isascii() or word not in english for word in words)
        if words[1:] or not "".join(words).isascii():  # A lone "thx" says nothing.
            verdicts.append(2 * unknown >= len(words))
    return sum(verdicts) / max(1, len(verdicts))
