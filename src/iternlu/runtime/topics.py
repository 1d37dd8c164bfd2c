"""How close a text is, in meaning, to the examples of each intent."""

from typing import NamedTuple

import numpy as np

from iternlu.runtime.backend import Floats


class Topics(NamedTuple):
    # From the encoder's mean vector, at unit length, to a space in which cosines compare meanings.
    projection: Floats  # [width, width]
    offset: Floats  # [width]
    centres: Floats  # [intent classes, width]; all zeros for out of scope, which has no centre
    strays: Floats  # [examples that are far from every centre, width]

    def place(self, summaries: Floats) -> Floats:
        return unit(unit(summaries) @ self.projection + self.offset)

    def closeness(self, summaries: Floats) -> tuple[Floats, Floats]:
        """The cosine to each class's centre, and to the nearest centre or stray."""
        places = self.place(summaries)
        to_centres = places @ self.centres.T
        nearest = to_centres.max(-1)
        if not to_centres.all():  # Out of scope is neither helped nor held back by closeness.
            to_centres = np.where(to_centres == 0, nearest[..., None], to_centres)
        if len(self.strays):
            nearest = np.maximum(nearest, (places @ self.strays.T).max(-1))
        return to_centres, nearest


def unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] + 1e-20)
