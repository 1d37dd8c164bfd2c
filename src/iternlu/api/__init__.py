"""The public functions. The command line is a thin layer over them."""

from iternlu.api.analysing import analyze, review
from iternlu.api.data import read
from iternlu.api.evaluating import crossval, evaluate, score
from iternlu.api.models import load, train
from iternlu.api.tidying import check, convert

__all__ = [
    "analyze",
    "check",
    "convert",
    "crossval",
    "evaluate",
    "load",
    "read",
    "review",
    "score",
    "train",
]
