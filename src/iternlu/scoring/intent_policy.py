"""The ways in which the literature treats a joined label, such as `flight#airfare`."""

from dataclasses import replace
from typing import Literal

from iternlu.core.data import INTENT_JOINER, Example

IntentPolicy = Literal["whole", "first", "any", "set"]

MEANINGS: dict[IntentPolicy, str] = {
    "whole": "a#b is one class",
    "first": "a#b counts as a",
    "any": "a#b is trained as a, and a or b is right",
    "set": "a#b and b#a are one class",
}


def relabel(example: Example, policy: IntentPolicy, answer: str | None = None) -> Example:
    """The example as the policy labels it. With `any`, that depends on the answer being scored."""
    if policy == "whole" or not example.intent:
        return example
    names = example.intent.split(INTENT_JOINER)
    if policy == "set":
        return replace(example, intents=tuple(sorted(names)))
    return replace(example, intents=(answer if policy == "any" and answer in names else names[0],))
