"""Training functions that design a radial network afresh from its training samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, inf, log, sqrt
from typing import ClassVar, NamedTuple

import numpy as np

from nndesk.core.base import limits
from nndesk.core.base.arrays import Matrix, Vector
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model, Step
from nndesk.core.base.params import param
from nndesk.core.data.classes import classes_of
from nndesk.core.data.values import Data
from nndesk.core.functions.weight import squared_distances
from nndesk.core.models.radial_fitting import (
    HALF,
    Growth,
    basic_solution,
    forward_selection,
    k_means,
    neighbour_distance,
    responses,
)
from nndesk.core.network.graph import Graph
from nndesk.core.network.network import Network
from nndesk.core.network.radial import is_radial
from nndesk.core.training.algorithm import ALGORITHMS, Algorithm, Steps, Stop
from nndesk.core.training.least_squares import least_squares
from nndesk.core.training.objective import NetworkObjective

TELLS_NOISE = 20  # with fewer samples, noise cannot be told from signal
LOOK_AHEAD = 15  # neurons that may fail to pay before growth ends
NEGLIGIBLE = 1e-8  # of the targets' variance
SPREAD_HELP = (
    "The distance at which a neuron's response is 0.5: in the inputs' units, or in scaled units "
    "if they are scaled. Larger is smoother."
)


class Samples(NamedTuple):
    """The training samples whose targets are all known, scaled."""

    points: Matrix
    targets: Matrix
    importance: Vector

    @classmethod
    def of(cls, objective: NetworkObjective) -> "Samples":
        graph, train = objective.network.graph, objective.split.train
        targets = graph.scale_targets(objective.targets.values[:, train])
        weights = objective.sample_weights
        importance = np.ones(len(train)) if weights is None else weights[train]
        usable = ~np.isnan(targets).any(axis=0) & (importance > 0)
        if not usable.any():
            raise NndeskError("A radial design needs a training sample with all its targets known.")
        raw = objective.p.values[graph.input_rows[0], train[usable]]
        return cls(graph.inputs[0].processing.apply(raw), targets[:, usable], importance[usable])

    @property
    def total(self) -> int:
        return len(self.importance)


def _assembled(network: Network, centres: Matrix, spread: float, output: Matrix) -> Network:
    """Return `network` with a neuron at each centre, and `output` as [b LW] transposed."""
    (hidden, last), size = network.graph.layers, centres.shape[1]
    graph = replace(network.graph, layers=(replace(hidden, size=size), last))
    weights = np.concatenate([np.full(size, HALF / spread), centres.ravel(), output.ravel()])
    weights.flags.writeable = False
    return replace(network, graph=graph, weights=weights)


@dataclass(frozen=True, kw_only=True)
class RadialDesign(Algorithm):
    designs = True
    needs: ClassVar[str] = "a radbas layer, then a purelin layer with a bias"
    reach: ClassVar[float] = 1  # the suggested spread, in distances to the neighbour of `rank`

    spread: float = param(
        0.0, "Spread", f"{SPREAD_HELP} 0 takes it from the spacing of the samples.", at_least=0
    )

    @staticmethod
    def rank(samples: int) -> float:
        return 2

    @classmethod
    def suggested_spread(cls, points: Matrix) -> float:
        """It looks at no targets, so that it tells a design nothing of the test samples' own."""
        return float(f"{cls.reach * neighbour_distance(points, cls.rank):.2g}") or 1.0

    def suits(self, graph: Graph) -> bool:
        hidden, last = graph.layers
        plain = graph.wiring[1].is_affine and last.bias
        return (hidden.transfer, last.transfer) == ("radbas", "purelin") and plain

    def objection(self, model: Model, perform_fcn: str) -> str:
        if isinstance(model, Network) and is_radial(model.graph) and self.suits(model.graph):
            return ""
        return f"{self.name} designs radial networks like {self._recipe}'s: {self.needs}."

    @property
    def _recipe(self) -> str:
        return self.name.replace("design", "new")

    def steps(self, objective: NetworkObjective, w: Vector) -> Steps:
        if objective.plan.methods.regularization:
            raise NndeskError(f"{self.name} cannot regularise. For a smoother fit, raise spread.")
        yield from self.stages(objective, Samples.of(objective))
        return Stop.DESIGNED

    def stages(self, objective: NetworkObjective, samples: Samples) -> Iterator[Step]:
        """Unless overridden: one neuron at each sample."""
        spread = self.spread or self.suggested_spread(samples.points)
        output = self.output_weights(objective.network.graph, samples, spread)
        yield Step(
            _assembled(objective.network, samples.points, spread, output), {"spread": spread}
        )

    def output_weights(self, graph: Graph, samples: Samples, spread: float) -> Matrix:
        raise NotImplementedError

    def _limit(self, samples: Samples, most: int, instead: str) -> None:
        if samples.total > most:
            raise NndeskError(
                f"{self._recipe} compares every sample with every other, and takes {most:,} at "
                f"most, not {samples.total:,}. Use {instead}."
            )


@ALGORITHMS.add
class ExactDesign(RadialDesign):
    name, title = "designrbe", "Radial design, exact"
    formula = "a neuron at each sample; solve [LW b] [A; 1] = T"
    reach = 1.5

    def output_weights(self, graph: Graph, samples: Samples, spread: float) -> Matrix:
        self._limit(samples, limits.EXACT_SAMPLES, "newrbf or newgrnn")
        points, targets, importance = samples
        return basic_solution(points, points, HALF / spread, targets, np.sqrt(importance))


@ALGORITHMS.add
@dataclass(frozen=True, kw_only=True)
class GrowingDesign(RadialDesign):
    name, title = "designrb", "Radial design, growing"
    formula = "each epoch adds the neuron that lowers the error most (orthogonal least squares)"
    stop_defaults = {"epochs": limits.GROWTH_SAMPLES, "max_fail": LOOK_AHEAD}

    max_neurons: int = param(500, "Most neurons", "Stop at this many.", at_least=1)
    stop_at_noise: bool = param(
        True,
        "Stop before fitting noise",
        "Stop when more neurons lower the error by no more than they would on noise. "
        f"It needs {TELLS_NOISE} samples, and a goal of 0.",
    )

    @staticmethod
    def rank(samples: int) -> float:
        return samples / 4

    def stages(self, objective: NetworkObjective, samples: Samples) -> Iterator[Step]:
        self._limit(samples, limits.GROWTH_SAMPLES, "newrbf or newgrnn")
        network, (points, targets, importance) = objective.network, samples
        spread, roots = self.spread or self.suggested_spread(points), np.sqrt(importance)
        candidates = responses(points, points, HALF / spread)
        most = min(self.max_neurons, samples.total)
        fits = forward_selection(candidates, targets, roots, objective.emphasis, most)
        if self.stop_at_noise and not objective.plan.stops.goal and samples.total >= TELLS_NOISE:
            fits = _while_they_pay(fits, objective, samples.total)
        units = _error_units(objective, samples)
        for chosen, solution, squares in fits:
            perf = None if units is None else float(units @ squares)
            if not chosen:  # a layer cannot be empty, so it has one neuron that counts for nothing
                centres, solution = points.mean(axis=1)[:, None], np.vstack([solution, 0 * squares])
            else:
                centres = points[:, chosen]
            if len(chosen) == samples.total <= limits.EXACT_SAMPLES:
                # There is one unknown too many, as in newrbe.
                solution = basic_solution(centres, points, HALF / spread, targets, roots)
                perf = None
            yield Step(
                _assembled(network, centres, spread, solution), {"spread": spread}, perf=perf
            )


def _error_units(objective: NetworkObjective, samples: Samples) -> Vector | None:
    """Return what turns each output's sum of squares into performance; None if nothing does."""
    rows = objective.targets.rows
    if objective.performance.degree != 2 or objective.elements != samples.total * rows:
        return None
    units = objective.network.graph.outputs[0].processing.units(rows)
    return np.square(units) / (objective.elements if objective.performance.mean else 1)


def _while_they_pay(
    fits: Iterator[Growth], objective: NetworkObjective, samples: int
) -> Iterator[Growth]:
    """Pass on the fits up to the best by Schwarz's criterion, looking some neurons ahead."""
    best, waiting, floor = inf, [], 0.0
    for neurons, fit in enumerate(fits):
        objective.checkpoint()
        error = float(objective.emphasis @ fit.squares)
        floor = floor or NEGLIGIBLE * error
        # A neuron spends two degrees of freedom: its weight, and the choice of its centre.
        freedom = max(samples - 2 * neurons - 1, 1e-9)
        score = samples * log(max(error, floor, 1e-300) / freedom) + neurons * log(samples)
        waiting.append(fit)
        if score < best:
            yield from waiting
            best, waiting = score, []
        if len(waiting) >= LOOK_AHEAD:
            return


@ALGORITHMS.add
@dataclass(frozen=True, kw_only=True)
class ClusteredDesign(RadialDesign):
    """Moody and Darken (1989), with the width of Haykin's "Neural Networks", section 5.13."""

    name, title = "designrbf", "Radial design, k-means"
    formula = "centres by k-means, width dmax / sqrt(2 m), outputs by least squares"

    spread: float = param(
        0.0,
        "Spread",
        f"{SPREAD_HELP} 0 gives a standard deviation of dmax / sqrt(2 m), for m centres at most "
        "dmax apart.",
        at_least=0,
    )
    centres: int = param(
        0, "Centres", "The number of radial neurons. 0 takes it from the samples.", at_least=0
    )

    @staticmethod
    def suggested_centres(samples: int) -> int:
        return min(ceil(2 * sqrt(samples)), samples, 200)

    def stages(self, objective: NetworkObjective, samples: Samples) -> Iterator[Step]:
        network, (points, targets, importance) = objective.network, samples
        most = min(self.centres or self.suggested_centres(samples.total), samples.total)
        if most * samples.total > limits.CELLS / 2 or most > limits.EXACT_SAMPLES:
            raise NndeskError(
                f"{most:,} centres on {samples.total:,} samples would take too much memory. Use "
                f"at most {min(limits.CELLS // 2 // samples.total, limits.EXACT_SAMPLES):,}, "
                "or newgrnn."
            )
        centres = k_means(points, most, network.seed, objective.checkpoint)
        size = centres.shape[1]
        farthest = sqrt(squared_distances(centres, centres if size > 1 else points).max())
        spread = self.spread or HALF * farthest / sqrt(size) or 1.0
        feed = np.vstack([np.ones(samples.total), responses(centres, points, HALF / spread)])
        feed *= (roots := np.sqrt(importance))
        output = least_squares(feed, targets * roots)
        yield Step(_assembled(network, centres, spread, output), {"spread": spread})


@ALGORITHMS.add
class RegressionDesign(RadialDesign):
    """Specht (1991), "A general regression neural network"."""

    name, title = "designgrnn", "Radial design, regression"
    formula = "a neuron at each sample; LW = T"
    needs = "a radial layer, then a purelin layer with normprod and no bias"
    reach = 0.35

    @staticmethod
    def rank(samples: int) -> float:
        return sqrt(samples)

    def suits(self, graph: Graph) -> bool:
        averages = graph.layers[0].transfer == "radbasn" or not graph.wiring[1].is_affine
        return averages and graph.layers[1].transfer == "purelin" and not graph.layers[1].bias

    def output_weights(self, graph: Graph, samples: Samples, spread: float) -> Matrix:
        if np.ptp(samples.importance):
            raise NndeskError("newgrnn cannot weight classes. Use newpnn.")
        return samples.targets.T


@ALGORITHMS.add
class ProbabilisticDesign(RegressionDesign):
    """Specht (1990), "Probabilistic neural networks"."""

    name, title = "designpnn", "Radial design, classes"
    formula = "a neuron at each sample, which votes for its class"
    needs = "a radial layer, then a compet layer with no bias"

    def suits(self, graph: Graph) -> bool:
        last = graph.layers[1]
        deciders = ("compet",) if last.size > 1 else ("hardlim", "hardlims")
        return last.transfer in deciders and not last.bias

    def output_weights(self, graph: Graph, samples: Samples, spread: float) -> Matrix:
        check_classes(Data(samples.targets))
        marked = samples.targets.T == 1
        votes: Matrix = marked if len(samples.targets) > 1 else 2.0 * marked - 1
        return votes * samples.importance[:, None]


def check_classes(t: Data) -> None:
    if classes_of(t) is None or (t.rows > 1 and np.nanmin(t.values) < 0):
        raise NndeskError(
            "newpnn needs targets of 0 and 1, with a row for each class. For class numbers "
            "1, 2, 3... use ind2vec(t); to fit a quantity, use newgrnn."
        )
