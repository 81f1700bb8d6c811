"""What is true: pure NumPy references and shape rules, with no knowledge of any framework."""

from . import ops as ops
from .constraints import InvalidCall
from .evaluation import evaluate

__all__ = ["InvalidCall", "evaluate"]
