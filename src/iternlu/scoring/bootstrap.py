"""Whether a difference between two systems would survive another draw of test sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# [sentences, 2]: what each sentence adds to the numerator and to the denominator of a score.
Fractions = NDArray[np.float64]

_RESAMPLES = 10_000
_DRAWS_AT_ONCE = 2_000_000


class Difference(NamedTuple):
    """In points, with a 95% interval and a two-sided p."""

    points: float
    low: float
    high: float
    p: float


def paired_bootstrap(one: Fractions, other: Fractions) -> Difference:
    """`one`'s score minus `other`'s, over seeded resamples of the same sentences for both."""
    # Sentences with equal counts are alike, so one draw says how many there are of each kind.
    kinds, counts = np.unique(np.hstack([one, other]), axis=0, return_counts=True)
    random, step = np.random.default_rng(0), max(1, _DRAWS_AT_ONCE // len(kinds))
    sums = [
        random.multinomial(len(one), counts / len(one), min(step, _RESAMPLES - done)) @ kinds
        for done in range(0, _RESAMPLES, step)
    ]
    gaps = _gaps(np.concatenate(sums))
    against = min((gaps <= 0).sum(), (gaps >= 0).sum())
    low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
    p = min(1, 2 * (int(against) + 1) / (_RESAMPLES + 1))
    return Difference(_gaps((counts @ kinds)[None]).item(), low, high, p)


def _gaps(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    scores = 100 * sums[:, ::2] / np.maximum(sums[:, 1::2], 1e-9)
    return (scores[:, 0] - scores[:, 1]).round(9)
