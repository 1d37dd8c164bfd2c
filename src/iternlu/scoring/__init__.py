"""Predictions against a reference. Every command that prints a score gets it here."""

from iternlu.scoring.scores import Scores, score_examples

__all__ = ["Scores", "score_examples"]
