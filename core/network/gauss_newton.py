"""The Gauss-Newton matrix J'J, for the most part without forming J.

For one sample and output o, the derivative by weight (a, i) of a layer is x[a] d[o, i]: its feed
times its sensitivity. So the block of J'J between two layers is a sum over samples of
x[a] x'[b] G[i, j], where G[i, j] = sum over o of d[o, i] d'[o, j]. That is one matrix product
however many outputs there are. Within a layer both factors are symmetric, and their unique
pairs give the block for a quarter of the arithmetic.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.functions.transfer import Across
from nndesk.core.network.forward import Activity
from nndesk.core.network.gradient import sensitivities
from nndesk.core.network.graph import Graph
from nndesk.core.network.net_inputs import by_weights

CHUNK_CELLS = 2**19  # of the products made at a time
PLAIN_WORK = 4e6  # multiplications below which forming J is quicker than the bookkeeping
PLAIN_WEIGHTS = 400  # with one output and fewer, one symmetric product beats several small ones

Sums = dict[tuple[int, int], Matrix]
WHOLE = (-1, -1)  # the key under which a plain J'J is summed


class GaussNewton:
    """J'J at one point: `sums` of each batch of samples, added up, then `assemble`d.

    Row (o, q) of J is the derivative of output o on sample q, times `row_scale[o]` and times
    that element's entry in the `scale` given to `sums`.
    """

    def __init__(
        self, graph: Graph, weights: Vector, row_scale: Vector, samples: int, per_element: bool
    ) -> None:
        """`per_element` says that `scale` will differ between the outputs of a sample."""
        self._graph, self._weights, self._row_scale = graph, weights, row_scale
        outputs, count = len(row_scale), graph.weight_count
        widest = max(max(wiring.width, wiring.layer.size) for wiring in graph.wiring)
        # One neuron, or one input, has no pairs to spare; and pairs must fit in memory.
        has_pairs = any(min(w.width, w.layer.size) > 3 for w in graph.wiring)
        pairs_pay = outputs > 1 or (has_pairs and count > PLAIN_WEIGHTS)
        pairs_pay &= all(wiring.width for wiring in graph.wiring)
        pairs_pay &= not graph.fixed_layers and all(wiring.is_affine for wiring in graph.wiring)
        self._plain = not pairs_pay or widest > 256 or samples * outputs * count**2 < PLAIN_WORK
        self._mixes = {} if self._plain or per_element else self._constant_mixes()
        height = outputs * count if self._plain else widest**2
        self._chunk = min(max(CHUNK_CELLS // height, 64), 2048)

    def _constant_mixes(self) -> dict[int, Matrix]:
        """Find the layers whose sensitivity is mix[o, i] slope[i, q], and return their mixes.

        They are the output layers that feed nothing, and the layers that feed only linear ones.
        """
        graph, scale = self._graph, np.diag(self._row_scale)
        mixes: dict[int, Matrix] = {}
        for index in reversed(graph.order):
            layer = graph.layers[index]
            mix = np.zeros((len(scale), layer.size))
            for output, rows in zip(graph.outputs, graph.output_rows, strict=True):
                if output.layer == index:
                    mix += scale[:, rows]
            separable = layer.function.across is Across.NOTHING
            for to, wiring in enumerate(graph.wiring):
                for tap in wiring.taps:
                    if not tap.connection.from_input and tap.connection.source == index:
                        if to in mixes and wiring.layer.transfer == "purelin":
                            mix += mixes[to] @ wiring.matrix(self._weights)[tap.rows].T
                        else:
                            separable = False
            if separable:
                mixes[index] = mix
        return mixes

    def sums(
        self, activities: list[Activity], scale: Matrix | None, checkpoint: Callable[[], None]
    ) -> Sums:
        """Return one batch's share. `scale` is 1 or outputs x samples."""
        total: Sums = {}
        samples = activities[0].n.shape[1]
        size = -(-samples // -(-samples // self._chunk))
        for start in range(0, samples, size):
            checkpoint()
            part = slice(start, start + size)
            chunk = [activity.part(part) for activity in activities]
            add_sums(total, dict(self._products(chunk, None if scale is None else scale[:, part])))
        return total

    def _products(
        self, activities: list[Activity], scale: Matrix | None
    ) -> Iterator[tuple[tuple[int, int], Matrix]]:
        graph, layers = self._graph, range(len(activities))
        outputs, samples = len(self._row_scale), activities[0].n.shape[1]
        feeds = [activity.feed for activity in activities]

        dense: dict[int, Matrix] = {}  # outputs x neurons x samples
        if len(self._mixes) < len(layers):
            seeds = np.diag(self._row_scale)[:, :, None]
            seeds = seeds * (np.ones(samples) if scale is None else scale)
            dense = sensitivities(graph, self._weights, activities, seeds)

        if self._plain:
            blank = np.empty if len(dense) == len(layers) else np.zeros
            jacobian = blank((graph.weight_count, outputs, samples))
            for index, d in dense.items():
                wiring = graph.wiring[index]
                rows = jacobian[wiring.span].reshape(wiring.width, d.shape[1], outputs, samples)
                matrix, terms = wiring.matrix(self._weights), activities[index].terms
                slopes_by_weight = by_weights(wiring, matrix, feeds[index], terms)[:, :, None]
                np.multiply(slopes_by_weight, d.transpose(1, 0, 2), out=rows)
            flat = jacobian.reshape(graph.weight_count, -1)
            flat = flat if graph.free is None else flat[graph.free]
            yield WHOLE, flat @ flat.T
            return

        # Where d = mix x slope, the mix waits until `assemble`; a linear layer has no slope.
        slopes = {index: self._slope(index, activities[index]) for index in self._mixes}
        scaled = feeds if scale is None or not slopes else [feed * scale for feed in feeds]
        mixed = cache(lambda index: _outer(scaled[index], slopes[index]))
        single = cache(lambda index: _outer(feeds[index], dense[index][0]))
        for first, second in combinations_with_replacement(layers, 2):
            key = first, second
            if first in slopes and second in slopes:
                if first == second and (slope := slopes[first]) is not None:
                    yield key, _summed(_pairs(scaled[first]), _pairs(slope))
                else:
                    yield key, _summed(mixed(first), mixed(second))
            elif first in dense and second in dense:
                if first == second:
                    d = dense[first]
                    yield key, _summed(_pairs(feeds[first]), _pairs(d[0] if outputs == 1 else d))
                elif outputs == 1:
                    yield key, _summed(single(first), single(second))
                else:
                    shared = np.einsum("oiq,ojq->ijq", dense[first], dense[second])
                    both = _outer(feeds[first], feeds[second])
                    yield key, _summed(both, shared.reshape(-1, samples))

    def _slope(self, index: int, activity: Activity) -> Matrix | None:
        layer = self._graph.layers[index]
        if layer.transfer == "purelin":
            return None
        assert layer.function.slope is not None
        slope = layer.function.slope(activity.n, activity.a)
        return slope if isinstance(slope, np.ndarray) else np.full(activity.n.shape, slope)

    def assemble(self, sums: Sums) -> Matrix:
        """Return J'J of the free weights, from the sums over all samples."""
        if self._plain:
            return sums[WHOLE]
        graph, mixes = self._graph, self._mixes
        complete = len(sums) == comb(len(graph.layers) + 1, 2)  # unless a layer feeds no output
        result = (np.empty if complete else np.zeros)((graph.weight_count,) * 2)
        for (first, second), product in sums.items():
            down, across = graph.wiring[first], graph.wiring[second]
            shape = down.width, down.layer.size, across.width, across.layer.size  # a, i, b, j
            mixed = first in mixes and second in mixes
            if first == second and not (mixed and down.layer.transfer == "purelin"):
                by_neurons = product.take(_pair_index(shape[1]), axis=1)
                block = by_neurons[_pair_index(shape[0])].transpose(0, 2, 1, 3)
            elif mixed or len(self._row_scale) == 1:
                block = product.reshape(shape[0], len(product) // shape[0], shape[2], -1)
            else:
                block = product.reshape(shape[0], shape[2], shape[1], -1).transpose(0, 2, 1, 3)
            factor = (mixes[first].T @ mixes[second])[:, None, :] if mixed else 1.0
            place = result[down.span, across.span]
            np.multiply(block, factor, out=place.reshape(shape, copy=False))
            if first != second:
                result[across.span, down.span] = place.T
        return result if graph.free is None else result[np.ix_(graph.free, graph.free)]


def add_sums(total: Sums, more: Sums) -> Sums:
    for key, product in more.items():
        if key in total:
            total[key] += product
        else:
            total[key] = product
    return total


def _summed(first: Matrix, second: Matrix) -> Matrix:
    """Return first[a] * second[i], summed over the samples. BLAS prefers the shorter one first."""
    return first @ second.T if len(first) <= len(second) else (second @ first.T).T


def _outer(first: Matrix, second: Matrix | None) -> Matrix:
    """Return first[a] * second[i] for every a and i."""
    return first if second is None else (first[:, None] * second).reshape(-1, first.shape[1])


def _pairs(rows: Matrix) -> Matrix:
    """Return rows[i] * rows[j] once for each pair; summed over outputs if there are several.

    Pairing each row with those up to half way round a circle takes one array operation, where
    a triangle takes one a row, and threads would queue for the interpreter between them.
    """
    size, samples = rows.shape[-2:]
    circle = np.ascontiguousarray(np.concatenate([rows, rows[..., : size // 2, :]], axis=-2))
    shape, strides = (size // 2 + 1, *rows.shape), (circle.strides[-2], *circle.strides)
    shifted: Matrix = np.ndarray(shape, float, circle, 0, strides)
    products = shifted * rows if rows.ndim == 2 else np.einsum("koiq,oiq->kiq", shifted, rows)
    return products.reshape(-1, samples)[: size * (size + 1) // 2]


@lru_cache(maxsize=32)
def _pair_index(size: int) -> Indices:
    """Return the row of `_pairs` that holds each (i, j)."""
    rows = np.arange(size * (size + 1) // 2)
    shift, i = np.divmod(rows, size)
    index = np.empty((size, size), dtype=np.intp)
    index[i, (i + shift) % size] = index[(i + shift) % size, i] = rows
    return index
