"""Data typed as in MATLAB: `[1 1 0 0; 1 0 1 0]`, `{[1;1] [1;0]}`, `sin(2*pi*p).^2`."""

from nndesk.core.data.expressions.evaluator import evaluate, evaluate_field, parse
from nndesk.core.data.expressions.text import to_text

__all__ = ["evaluate", "evaluate_field", "parse", "to_text"]
