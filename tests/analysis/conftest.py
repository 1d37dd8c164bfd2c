from pathlib import Path

import pytest
from support import as_jsonl, marked

# The reference, then two systems. Each sentence but the first has one disputed unit.
SENTENCES = [
    [("fly to [Oslo](to.city)", "book")] * 3,
    [("🎉 from [Lima](to.city)", "book"), *[("🎉 from [Lima](from.city)", "book")] * 2],
    [("rain in [Bern](city)", "book"), *[("rain in [Bern](city)", "weather")] * 2],
    [*[("to [New York](to.city)", "book")] * 2, ("to New [York](to.city)", "book")],
    [
        ("sun on Monday", "weather"),
        *((f"sun on [Monday]({x})", "weather") for x in ("day", "date")),
    ],
]


@pytest.fixture
def sides():
    return [[marked(*side) for side in column] for column in zip(*SENTENCES, strict=True)]


@pytest.fixture
def files(sides, write):
    names = ("reference", "one", "two")
    return [write(f"{n}.jsonl", as_jsonl(side)) for n, side in zip(names, sides, strict=True)]


@pytest.fixture
def stored_verdicts(write):
    """A copy of a file in the first format, with a verdict on each disputed unit."""
    return write("verdicts.json", Path(__file__).with_name("verdicts_format_1.json").read_bytes())
