"""Slot taggers that are not neural networks."""
