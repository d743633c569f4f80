"""Array types, and the random stream."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]

MATLAB_START_SEED = 5489
LARGEST_SEED = 2**32 - 1


def frozen(values: ArrayLike) -> Matrix:
    """Return read-only float64 numbers that the caller can no longer change."""
    if isinstance(values, np.ndarray) and values.dtype == float and not values.flags.writeable:
        return values
    copy = np.array(values, dtype=float, order="C")
    copy.flags.writeable = False
    return copy


def are_whole(values: Matrix) -> bool:
    """Whether none has a fraction. It is many times quicker than the remainder."""
    return not (np.floor(values) < values).any()


def random_stream(seed: int) -> np.random.RandomState:
    """Return the stream of MATLAB's `rng(seed)`."""
    return np.random.RandomState(seed or MATLAB_START_SEED)


def uniform(stream: np.random.RandomState, rows: int, columns: int) -> Matrix:
    """Draw as MATLAB's `rand(rows, columns)` does: down each column in turn."""
    return stream.random_sample((columns, rows)).T
