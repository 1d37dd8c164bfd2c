"""How close a text is, in meaning, to the examples of each intent."""

from typing import NamedTuple

import numpy as np

from iternlu.runtime.backend import Floats


class Topics(NamedTuple):
    # From the encoder's mean vector, at unit length, to a space in which cosines compare meanings.
    projection: Floats  # [width, width]
    offset: Floats  # [width]
    # The centre of each intent class, or zeros for out of scope. Then examples far from them all.
    landmarks: Floats  # [landmarks, width]
    # Taken off the cosine to a landmark that noise is near too, as any short word is to "hi".
    handicaps: Floats  # [landmarks]

    def place(self, summaries: Floats) -> Floats:
        return unit(unit(summaries) @ self.projection + self.offset)

    def closeness(self, summary: Floats, classes: int) -> tuple[Floats, Floats]:
        """The cosine to each class's centre, and to the nearest landmark less its handicap."""
        cosines = self.landmarks @ self.place(summary)
        to_centres = cosines[:classes]
        if not to_centres.all():  # Out of scope is neither helped nor held back by closeness.
            to_centres = np.where(to_centres == 0, to_centres.max(), to_centres)
        return to_centres, (cosines - self.handicaps).max()


def unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] + 1e-20)
