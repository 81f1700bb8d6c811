"""What is true: pure NumPy references and shape rules, with no knowledge of any framework."""

from . import ops as ops
from .constraints import InvalidCall
from .evaluation import evaluate
from .inference import infer

__all__ = ["InvalidCall", "evaluate", "infer"]
