"""A plane between two sets of points, or a few points that rule one out."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.base.errors import NndeskError

Mask = NDArray[np.bool_]
TOUCHING = 1e-13  # sets that come this close, for the size of their numbers, are taken to meet
SOLVER_TOLERANCE = 1e-9
NEGLIGIBLE = 1e-10  # of a side's mean: a share this small is rounding
ZOOMS, ORDERS = 4, 10


@dataclass(frozen=True, eq=False)
class Plane:
    """weights @ x + bias is about 1 or more on the side that fires, and -1 or less on the other."""

    weights: Vector
    bias: float


@dataclass(frozen=True, eq=False)
class Obstruction:
    """Samples of the two sides whose weighted means coincide. None of them can be spared."""

    samples: Indices  # from 0
    fires: Mask  # the side of each
    shares: Vector  # in the mean of its side


def separate(x: Matrix, fires: Mask) -> Plane | Obstruction:
    """`x` is inputs x samples, and `fires` gives each sample's side."""
    if fires.all() or not fires.any():
        return Plane(np.zeros(len(x)), 1.0 if fires.all() else -1.0)
    sides = np.flatnonzero(fires), np.flatnonzero(~fires)
    active = np.concatenate([_some(side, 4 * len(x) + 40) for side in sides])
    near = active
    for _ in range(ZOOMS):
        weights, near, shares = _widest_gap(x, fires, np.union1d(active, near), near)
        if plane := _proven_plane(x, fires, weights):
            return plane
        if obstruction := _proven_obstruction(x, fires, near, shares):
            return obstruction
    raise NndeskError(
        "The classes come so close, for the size of the numbers, that rounding hides whether a "
        "plane fits between them. Subtract the mean from each input."
    )


def _some(samples: Indices, most: int) -> Indices:
    return samples[:: -(-len(samples) // most)]


def _widest_gap(
    x: Matrix, fires: Mask, active: Indices, near: Indices
) -> tuple[Vector, Indices, Vector]:
    """Return the weights with the widest margin, the samples that limit it, and their shares.

    Only `active` samples are solved for; those that its answer fails join them in turn.
    Inputs are measured from the samples in `near` and by their spread, and each sample is cut to
    length 1, so that neither units nor outliers matter.
    """
    centre = np.median(x[:, near], axis=1)
    z = np.empty((len(x) + 1, x.shape[1]))
    np.subtract(x, centre[:, None], out=z[:-1])
    spread = np.array([_spread(row[near]) or _spread(row) or 1 for row in z[:-1]])
    z[:-1] /= spread[:, None]
    z[-1] = 1
    lengths = np.maximum(z.max(axis=0), -z.min(axis=0))
    z /= np.where(fires, lengths, -lengths)
    while True:
        w, margin, shares = _solve(z[:, active])
        reached = w @ z
        reached[active] = np.inf
        failed = np.flatnonzero(reached < 0.9 * margin)
        if margin < SOLVER_TOLERANCE or not len(failed):
            limiting = active[shares > 0]
            return w[:-1] / spread, limiting, shares[shares > 0] / lengths[limiting]
        active = np.append(active, failed[reached[failed].argsort()[: 3 * len(z) + 20]])


def _spread(offsets: Vector) -> float:
    sizes = np.abs(offsets[offsets != 0])
    return float(np.median(sizes)) if len(sizes) else 0.0


def _solve(z: Matrix) -> tuple[Vector, float, Vector]:
    """Find the mean of z's columns that is nearest 0. Its direction w has the largest min(w @ z).

    Lawson and Hanson (1974), "Solving least squares problems", chapter 23. The columns that get a
    share are independent.
    """
    shares = _not_negative(np.vstack([z, np.ones(z.shape[1])]), np.append(np.zeros(len(z)), 1))
    shares /= shares.sum()
    margin = float(np.linalg.norm(z @ shares))
    # That mean is the small difference of large terms; the plane through them is more exact.
    w = np.linalg.lstsq(z[:, shares > 0].T, np.full(np.count_nonzero(shares), margin))[0]
    return w, margin, shares


def _not_negative(columns: Matrix, wanted: Vector) -> Vector:
    """Among exact ties scipy can stop short of the optimum, and another order then reaches it."""
    from scipy.optimize import nnls

    order = np.arange(columns.shape[1])
    for attempt in range(ORDERS):
        with suppress(RuntimeError):
            shares = nnls(columns[:, order], wanted, maxiter=50 * len(order))[0][order.argsort()]
            downhill = (wanted - columns @ shares) @ columns
            if np.where(shares > 0, abs(downhill), downhill).max() < SOLVER_TOLERANCE:
                return np.asarray(shares)
        order = np.random.default_rng(attempt).permutation(order)
    raise NndeskError("The search for a plane did not settle.")


def _proven_plane(x: Matrix, fires: Mask, weights: Vector) -> Plane | None:
    """Centre the plane in the gap, in as few digits as will do.

    Each net input must exceed the bound on its rounding error, so its sign is the exact one.
    """
    sums = weights @ x
    low, high = sums[~fires].max(), sums[fires].min()
    if not high > low:
        return None
    exact = np.append(2 * weights, -high - low) / (high - low)
    for digits in (3, 6, 17):
        short = np.array([float(f"{value:.{digits}g}") for value in exact]) + 0.0
        w, b = short[:-1], float(short[-1])
        reached = np.where(fires, 1, -1) * (w @ x + b)
        if reached.min() > 0.5:
            rounding = (len(x) + 2) * np.finfo(float).eps * (np.abs(w) @ np.abs(x) + abs(b))
            return Plane(w, b) if (reached > rounding).all() else None
    return None


def _proven_obstruction(
    x: Matrix, fires: Mask, samples: Indices, shares: Vector
) -> Obstruction | None:
    order = samples.argsort()
    samples, shares = samples[order], shares[order]
    points, side = x[:, samples], fires[samples]
    if side.all() or not side.any():
        return None
    sizes = np.abs(points).max(axis=1, keepdims=True)
    offsets = (points - points[:, :1]) / np.where(sizes > 0, sizes, 1)
    equations = np.vstack([offsets * np.where(side, 1, -1), side, ~side])
    wanted = np.append(np.zeros(len(x)), [1, 1])
    shares = shares / np.where(side, shares[side].sum(), shares[~side].sum())
    shares = _fewest(equations, shares)
    kept = shares > NEGLIGIBLE
    equations, shares = equations[:, kept], shares[kept]
    shares += np.linalg.lstsq(equations, wanted - equations @ shares)[0]  # to full precision
    meet = np.abs(equations @ shares - wanted).max() <= TOUCHING and shares.min() > -TOUCHING
    return Obstruction(samples[kept], side[kept], shares) if meet else None


def _fewest(equations: Matrix, shares: Vector) -> Vector:
    """Shift the shares of samples that only rounding made necessary (Carathéodory's reduction)."""
    from scipy.linalg import null_space

    while (shifts := null_space(equations[:, shares > 0], TOUCHING)).size:
        shift = np.zeros(len(shares))
        shift[shares > 0] = shifts[:, 0]
        spare = min(np.flatnonzero(shift > 0), key=lambda k: shares[k] / shift[k])
        shares = shares - shares[spare] / shift[spare] * shift
        shares[spare] = 0
    return shares
