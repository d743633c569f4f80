"""The numerics of radial designs. Points and centres are rows x samples, as the layer sees them."""

from collections.abc import Callable, Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from nndesk.core.base.arrays import Matrix, Vector, random_stream
from nndesk.core.base.lapack import pivoted_factor
from nndesk.core.base.parallel import one_blas_thread, spread
from nndesk.core.functions.nearest import nearest
from nndesk.core.functions.weight import squared_distances

HALF = sqrt(log(2))  # radbas(HALF) = 0.5; the toolbox's 0.8326
EPS = float(np.finfo(float).eps)
PROBES, SURVEYED = 100, 20_000  # the samples from which, and to which, neighbours are measured
BLOCK_CELLS = 2**16
WORTH_GRAM = 400  # unknowns
WELL_POSED = 1e-11  # the smallest squared pivot, as a share of the largest
RUNNERS_UP = 31  # candidates whose products are made together, for the cost of a few
LLOYD_ROUNDS = 100
STALE = 1e-7  # a squared length that subtraction has shrunk by this much is measured afresh
DEPENDENT = 1e-26  # a candidate with this share of its squared length left is only rounding


def responses(centres: Matrix, points: Matrix, bias: float, out: Matrix | None = None) -> Matrix:
    """Return each Gaussian neuron's output at each point."""
    result = np.empty((centres.shape[1], points.shape[1])) if out is None else out

    def fill(columns: slice) -> None:
        exponents = squared_distances(centres, points[:, columns])
        exponents *= -bias * bias
        # Far below EPS a response counts for nothing, and subnormal numbers are slow.
        np.exp(np.maximum(exponents, -150, out=exponents), out=result[:, columns])

    list(spread(fill, _blocks(result.shape[1], len(result)), result.size * 20))
    return result


def _blocks(total: int, height: int) -> list[slice]:
    step = max(BLOCK_CELLS // height, 32)
    return [slice(start, start + step) for start in range(0, total, step)]


def neighbour_distance(points: Matrix, rank: Callable[[int], float]) -> float:
    """Return the mean distance to the `rank(samples)`th nearest other point; 0 if there is none."""
    points = points[:, :: -(-points.shape[1] // SURVEYED)]
    squares = squared_distances(points, points[:, :: -(-points.shape[1] // PROBES)]).T.copy()
    squares[squares == 0] = np.inf  # itself and its duplicates
    others = int(np.isfinite(squares).sum(axis=1).min())
    if not others:
        return 0.0
    place = min(max(round(rank(points.shape[1])), 1), others) - 1
    return float(np.sqrt(np.partition(squares, place)[:, place]).mean())


def basic_solution(
    centres: Matrix, points: Matrix, bias: float, targets: Matrix, roots: Vector
) -> Matrix:
    """Solve [LW b][A; 1] = T as MATLAB's `/` does: weights that it can do without are 0.

    Each sample's error is multiplied by its `roots`. Return [b LW] transposed.
    """
    from scipy.linalg import qr_multiply, solve_triangular

    system = np.empty((centres.shape[1] + 1, points.shape[1]))
    responses(centres, points, bias, system[:-1])
    system[-1] = 1
    system *= roots
    with one_blas_thread():
        if len(system) > WORTH_GRAM and (quick := _by_gram(system, targets * roots)) is not None:
            return np.roll(quick, 1, axis=0)
        turned, r, order = qr_multiply(system.T, targets * roots, pivoting=True, overwrite_a=True)
        sizes = np.abs(r.diagonal())
        rank = int((sizes > max(system.shape) * EPS * sizes[0]).sum())
        solution = np.zeros((len(system), len(targets)))
        solution[order[:rank]] = solve_triangular(r[:rank, :rank], turned.T[:rank])
    return np.roll(solution, 1, axis=0)


def _by_gram(system: Matrix, targets: Matrix) -> Matrix | None:
    """Pivoted Cholesky of the Gram matrix picks the same weights as pivoted QR, and is quicker.

    It squares the condition, so return None unless that is good.
    """
    from scipy.linalg.lapack import dpotrs

    rank, gram = system.shape[1], np.zeros((len(system),) * 2)
    top, bottom = slice(None, len(system) // 2), slice(len(system) // 2, None)

    def fill(blocks: list[tuple[slice, slice]]) -> None:
        for down, across in blocks:
            np.matmul(system[down], system[across].T, out=gram[down, across])

    list(spread(fill, [[(top, top), (bottom, bottom)], [(top, bottom)]], gram.size * rank))
    least = WELL_POSED * gram.diagonal().max()
    factor, order, found = pivoted_factor(gram.T, least)
    if found < rank:
        return None
    solution = np.zeros((len(system), len(targets)))
    factor[rank], factor[rank, rank] = 0, np.inf  # the last weight stays 0
    for _ in range(3):  # each round wins back digits that the squaring lost
        change = dpotrs(factor, (system @ (targets - solution.T @ system).T)[order], lower=True)[0]
        solution[order] += change
    return solution if abs(change).max() <= 1e-8 * abs(solution).max() else None


def k_means(points: Matrix, most: int, seed: int, checkpoint: Callable[[], None]) -> Matrix:
    """Return `most` centres, or one for each different point if that is fewer.

    Lloyd's rounds, from the seeding of Arthur and Vassilvitskii (2007), "k-means++".
    """
    stream, total = random_stream(seed), points.shape[1]
    chosen, squares, gaps = [int(stream.randint(total))], np.full(total, np.inf), points.copy()
    while len(chosen) < most:
        checkpoint()
        np.subtract(points, points[:, chosen[-1:]], out=gaps)
        running = np.minimum(squares, np.einsum("ij,ij->j", gaps, gaps), out=squares).cumsum()
        if not running[-1]:
            break
        chosen.append(int(running.searchsorted(stream.random_sample() * running[-1], "right")))
    centres, settled = points[:, chosen], 1e-4 * points.var(axis=1).mean()
    for _ in range(LLOYD_ROUNDS):
        checkpoint()
        owners = nearest(centres, points)[0]
        members = np.bincount(owners, minlength=len(chosen))
        sums = np.array([np.bincount(owners, row, len(chosen)) for row in points])
        before, centres = centres, np.where(members, sums / np.maximum(members, 1), centres)
        if np.square(centres - before).sum(axis=0).mean() <= settled:
            break
    return centres


class Growth(NamedTuple):
    chosen: list[int]  # the samples that are centres
    solution: Matrix  # [b LW] transposed
    squares: Vector  # the sum of squared errors of each output


def forward_selection(
    candidates: Matrix, targets: Matrix, roots: Vector, emphasis: Vector, most: int
) -> Iterator[Growth]:
    """Yield the best fit with no neuron, then with each further one, while any can be of use.

    Orthogonal least squares (Chen, Cowan and Grant, 1991). `candidates` has a row of responses
    for each, and is overwritten. A neuron costs at most one pass over that matrix. As in
    the toolbox, the bias has a part in each fit but none in the choice.
    """
    from scipy.linalg import solve_triangular

    total, outputs = len(roots), len(targets)
    candidates *= roots
    left = np.vstack([targets * roots, roots])  # of the targets and the bias, past the basis
    basis, along = np.empty((most, total)), np.empty((most, outputs + 1))
    shares = np.empty((most, len(candidates)))  # of each basis vector in each candidate
    triangle = np.zeros((most, most), order="F")
    lengths = np.einsum("ij,ij->i", candidates, candidates)
    whole, measured, overlaps = lengths.copy(), lengths.copy(), candidates @ left[:-1].T
    alive, chosen = whole > 0, list[int]()
    ready: dict[int, tuple[Vector, Vector]] = {}  # candidates past an earlier basis, and shares
    size = np.square(left[:-1]).sum(axis=1)

    for k in range(most + 1):
        ones = left[-1] @ left[-1]
        bias = left[:-1] @ left[-1] / ones if ones > 1e-20 * total else np.zeros(outputs)
        squares = np.square(left[:-1] - np.outer(bias, left[-1])).sum(axis=1)
        right = along[:k, :-1] - np.outer(along[:k, -1], bias)
        weights = solve_triangular(triangle[:k, :k], right, check_finite=False) if k else right
        rounding = EPS**2 * np.square(weights).sum(axis=0) * total
        if (rounding > np.maximum(1e-4 * squares, 1e-20 * size)).any():
            return  # weights this large would give other outputs than those reckoned here
        yield Growth(chosen.copy(), np.vstack([bias, weights]), np.maximum(squares, EPS**2 * size))

        if len(stale := np.flatnonzero(alive & (lengths < STALE * measured))):
            for block in _blocks(len(stale), total):
                rows = candidates[picked := stale[block]]
                candidates[picked] = rows = rows - rows @ basis[:k].T @ basis[:k]
                lengths[picked] = measured[picked] = np.einsum("ij,ij->i", rows, rows)
                overlaps[picked] = rows @ left[:-1].T
            ready = {}
        alive &= lengths > DEPENDENT * whole
        if k == most or not alive.any():
            return
        gains = np.where(alive, np.square(overlaps) @ emphasis / np.where(alive, lengths, 1), -1)
        best = int(gains.argmax())
        chosen.append(best)
        alive[best] = False

        new = candidates[best] - basis[:k] @ candidates[best] @ basis[:k]
        new -= basis[:k] @ new @ basis[:k]  # twice is enough (Giraud et al., 2005)
        triangle[:k, k], triangle[k, k] = shares[:k, best], np.linalg.norm(new)
        basis[k] = new / triangle[k, k]
        along[k] = left @ basis[k]
        left -= np.outer(along[k], basis[k])
        if best in ready and np.linalg.norm(ready[best][0]) < 10 * triangle[k, k]:
            earlier, its_shares = ready.pop(best)
            shares[k] = (its_shares - basis[:k] @ earlier @ shares[:k]) / triangle[k, k]
        else:
            ready = ready if len(ready) < total // 8 else {}
            gains[[best, *ready]] = -np.inf
            likely = np.argsort(-gains)[:RUNNERS_UP].tolist()
            rows = candidates[likely] - shares[:k, likely].T @ basis[:k]
            shares[k], *others = _products(candidates, np.vstack([basis[k], rows]))
            ready |= zip(likely, zip(rows, others, strict=True), strict=True)
        lengths -= np.square(shares[k])
        overlaps -= np.outer(shares[k], along[k, :-1])


def _products(matrix: Matrix, vectors: Matrix) -> Matrix:
    halves = np.array_split(matrix, 2)
    return np.hstack(list(spread(lambda half: vectors @ half.T, halves, 4 * matrix.size)))
