"""Variations on the examples, so that a network learns contexts and not only the words in them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from random import Random

from iternlu.core.data import Example, Slot
from iternlu.text.classes import Splitter
from iternlu.text.pieces import Window
from iternlu.text.words import MAX_CHARACTERS


class ValueSwapper:
    """Replaces slots' texts with others of their base type, seen with the same intent.

    A value from another intent could change what the sentence asks for.
    """

    def __init__(self, examples: Iterable[Example], chance: float, split: Splitter) -> None:
        self._chance = chance
        self._split = split
        texts: defaultdict[Hashable, dict[str, None]] = defaultdict(dict)
        for example in examples:
            for slot in example.slots:
                texts[_pool(example, slot)][example.text[slot.start : slot.end]] = None
        self._texts = {pool: list(distinct) for pool, distinct in texts.items()}

    def __call__(self, example: Example, random: Random) -> Example:
        if not self._chance:
            return example
        text, slots, done = "", [], 0
        for slot in example.slots:
            text += example.text[done : slot.start]
            value = example.text[slot.start : slot.end]
            if random.random() < self._chance:
                value = random.choice(self._texts[_pool(example, slot)])
            start, done = len(text), slot.end
            text += value
            slots.append(Slot(start, len(text), slot.label, role=slot.role, group=slot.group))
        swapped = Example(text + example.text[done:], slots=slots, intents=example.intents)
        return swapped if swapped.text == example.text or self._is_sound(swapped) else example

    def _is_sound(self, example: Example) -> bool:
        """A new value can run into its neighbour, as "five" would into "kg"."""
        if len(example.text) > MAX_CHARACTERS:
            return False
        words = self._split(example.text)
        edges = {edge for word in words for edge in (word.start, word.end)}
        return all(slot.start in edges and slot.end in edges for slot in example.slots)


def _pool(example: Example, slot: Slot) -> Hashable:
    """`from.city` and `to.city` hold the same values, as do a label's roles."""
    return example.intents, slot.label.rpartition(".")[2]


def drop_words(window: Window, chance: float, blank_id: int, random: Random) -> Window:
    """Hide the first piece of some words."""
    piece_ids = list(window.piece_ids)
    for position in window.word_pieces:
        if random.random() < chance:
            piece_ids[position] = blank_id
    return window._replace(piece_ids=piece_ids)
