"""A/B tests of rule packs and selection strategies."""

from .experiment import Experiment

__all__ = ["Experiment"]
