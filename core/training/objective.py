"""A network's error on data, as a function of its weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from math import nan, sqrt
from typing import NamedTuple

import numpy as np

from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.base.model import Model, Step
from nndesk.core.base.parallel import WORTH_THREADS, spread
from nndesk.core.data.classes import UNKNOWN, classes_of
from nndesk.core.data.splits import Split
from nndesk.core.data.values import Data
from nndesk.core.functions.performance import PERFORMANCES
from nndesk.core.functions.transfer import Across
from nndesk.core.network.course import Trace
from nndesk.core.network.delays import States
from nndesk.core.network.forward import Activity, Feeds, Inputs, batches, forward, scaled_outputs
from nndesk.core.network.gauss_newton import GaussNewton, Sums, add_sums
from nndesk.core.network.gradient import gradient
from nndesk.core.network.graph import consecutive
from nndesk.core.network.network import Network
from nndesk.core.network.simulation import simulate
from nndesk.core.training.plan import Plan
from nndesk.core.training.task import Scores


@dataclass(slots=True)
class Batch:
    samples: Indices
    make_feeds: Callable[[], Feeds]
    targets: Matrix  # scaled; 0 where unknown
    importance: Matrix | None  # of each sample or element; 0 where the target is unknown
    _feeds: Feeds | None = None

    @property
    def feeds(self) -> Feeds:
        """Made on first use: a sample-wise rule may never need them in this layout."""
        self._feeds = self._feeds or self.make_feeds()
        return self._feeds


class Subset(NamedTuple):
    batches: list[Batch]
    indices: Indices
    elements: int
    divisor: int


@dataclass(slots=True)
class Point:
    w: Vector  # the free weights
    weights: Vector  # all of them
    activities: list[list[Activity]]  # by batch, then by layer
    losses: Vector  # by output neuron
    gradient: Vector | None = None
    trace: Trace | None = None  # in place of activities, with delays between layers


class NetworkObjective:
    """The `Objective` of a network on its training samples. It also scores the held-out ones."""

    separable = True  # whether some samples cost less than all

    def __init__(
        self,
        network: Network,
        p: Data,
        t: Data | None,
        initial: States,
        split: Split,
        plan: Plan,
        checkpoint: Callable[[], None],
    ) -> None:
        """`checkpoint` is called between pieces of work, and may raise to end it."""
        graph = self._graph = network.graph
        self.network, self.plan, self.split, self.steps = network, plan, split, p.steps
        self.p, self.initial, self._supervised = p, initial, t is not None
        unknown = np.broadcast_to(nan, (network.output_size, p.samples))  # takes no memory
        t = t or Data(unknown)
        self.start = network.weights if graph.free is None else network.weights[graph.free]
        self.inputs, self.targets = Inputs(graph, p, initial.inputs), t
        self.checkpoint = checkpoint
        self.stride: int | None = None  # samples before a sample-wise rule yields; None: any
        self.sample_weights = sample_weights(t, split, plan)

        performance = PERFORMANCES[plan.methods.perform_fcn]
        shared = graph.layers[graph.outputs[0].layer].function.across is Across.SHARE
        self.performance = performance if shared else performance.independent or performance

        outputs = zip(graph.outputs, graph.target_rows, strict=True)
        units = np.concatenate([out.processing.units(r.stop - r.start) for out, r in outputs])
        self._to_target_units = np.abs(units) ** performance.degree
        # How much each output neuron's loss counts for the algorithm.
        self.emphasis = np.ones(len(units)) if plan.methods.scaled_errors else self._to_target_units

        self._penalty = plan.methods.regularization
        self._stepped: Point | None = None
        self._tried: Point | None = None

    @cached_property
    def _subsets(self) -> dict[str, Subset]:
        return {name: self._subset(indices) for name, indices in self.split.subsets()}

    @cached_property
    def _train(self) -> Subset:
        return self._subsets["train"]

    @cached_property
    def _slope_scale(self) -> Matrix:
        return (self.emphasis * (1 - self._penalty) / self._train.divisor)[:, None]

    @property
    def training_batches(self) -> list[Batch]:
        return self._train.batches

    @property
    def elements(self) -> int:
        return self._train.elements

    def model_at(self, w: Vector) -> Network:
        return self.network.with_weights(self._all_weights(w))

    def _all_weights(self, w: Vector) -> Vector:
        if len(w) == self._graph.weight_count:
            return w
        weights = self.network.weights.copy()
        weights[self._graph.free] = w
        weights.flags.writeable = False
        return weights

    def activities(self, w: Vector) -> list[list[Activity]]:
        """Return what each layer does on each batch of training samples."""
        return self._point(w).activities

    def stable_rate(self, by_sample: bool = False) -> float:
        """Return a rate at which Widrow-Hoff learning settles in a linear layer.

        For batches that is the toolbox's maxlinlr. Sample by sample, no step then overshoots.
        """
        feeds = (
            feed for batch in self._train.batches if (feed := batch.make_feeds()[0]) is not None
        )
        if by_sample:
            return 1 / max((float(np.square(feed).sum(axis=0).max()) for feed in feeds), default=1)
        return 0.9999 / float(np.linalg.eigvalsh(sum(feed @ feed.T for feed in feeds))[-1])

    def _subset(self, indices: Indices) -> Subset:
        graph, made, unknown = self._graph, [], 0
        worth_threads = len(indices) * graph.weight_count**2 > 10 * WORTH_THREADS
        for part in batches(graph, len(indices), 2 if worth_threads and len(indices) > 511 else 1):
            self.checkpoint()
            columns = indices[part]
            in_a_row = indices is self.split.train and columns[-1] - columns[0] + 1 == len(columns)
            where = slice(columns[0], columns[-1] + 1) if in_a_row else columns  # quicker to copy
            targets = graph.scale_targets(self.targets.values[:, where])
            importance = None if self.sample_weights is None else self.sample_weights[None, columns]
            if (missing := np.isnan(targets)).any():
                unknown += int(missing.sum())
                targets = np.where(missing, 0, targets)
                importance = ~missing * (1.0 if importance is None else importance)
            made.append(
                Batch(columns, partial(self.inputs.feeds, where, len(columns)), targets, importance)
            )
        elements = max(self.targets.rows * len(indices) - unknown, 1)
        return Subset(made, indices, elements, elements if self.performance.mean else 1)

    def _evaluate(self, w: Vector, subset: Subset) -> Point:
        def evaluate(batch: Batch) -> tuple[list[Activity], Vector]:
            self.checkpoint()
            with np.errstate(all="ignore"):
                activities = forward(self._graph, weights, batch.feeds, batch.targets.shape[1])
                return activities, self._loss(batch, scaled_outputs(self._graph, activities))

        weights = self._all_weights(w)
        activities, losses = zip(*spread(evaluate, subset.batches, self._work(subset)), strict=True)
        return Point(w, weights, list(activities), reduce(np.add, losses) / subset.divisor)

    def _work(self, subset: Subset) -> int:
        return len(subset.indices) * self._graph.weight_count

    def _point(self, w: Vector) -> Point:
        for point in (self._stepped, self._tried):
            if point and (point.w is w or point.weights is w):
                return point
        point = self._tried = None  # free its activities first
        w.flags.writeable = False
        self._tried = self._evaluate(w, self._train)
        return self._tried

    def value(self, w: Vector) -> float:
        return self._total(self._point(w).losses, self._point(w).weights, self.emphasis)

    def _total(self, losses: Vector, weights: Vector, units: Vector) -> float:
        error = float(units @ losses)
        if not self._penalty:
            return error
        size = float(np.mean(units / self.emphasis) * np.mean(np.square(weights)))
        return (1 - self._penalty) * error + self._penalty * size

    def gradient(self, w: Vector) -> Vector:
        if (point := self._point(w)).gradient is None:
            point.gradient = self._gradient(point, self._train)
        return point.gradient

    def partial_gradient(self, w: Vector, samples: Indices) -> Vector:
        """Estimate the gradient from some training samples, numbered within the training set."""
        graph, weights, total = self._graph, self._all_weights(w), np.zeros(1)
        *feeds, targets, importance, known = self._by_sample
        assert known is not None
        for part in batches(graph, len(samples)):
            self.checkpoint()
            some = samples[part]
            *fed, wanted, weighing = (
                None if rows is None else rows.take(some, axis=0).T
                for rows in (*feeds, targets, importance)
            )
            assert wanted is not None
            activities = forward(graph, weights, fed, len(some))
            slope = self._slope(
                Batch(some, list, wanted, weighing), scaled_outputs(graph, activities)
            )
            total = total + gradient(graph, weights, activities, slope)
        return self._penalised(total * (self.elements / max(known[samples].sum(), 1)), weights)

    @cached_property
    def _by_sample(self) -> list[Matrix | None]:
        """The feeds, targets, importance and number of known targets, with samples in rows.

        A mini-batch is then a few runs of memory, scaled already.
        """
        train, raw = self._train, self.targets.values[:, self.split.train]

        def in_rows(parts: Sequence[Matrix | None]) -> Matrix | None:
            if not (heights := [len(part) for part in parts if part is not None]):
                return None
            rows = np.empty((len(train.indices), max(heights)))
            places = consecutive([len(batch.samples) for batch in train.batches])
            for place, part in zip(places, parts, strict=True):
                self.checkpoint()
                rows[place] = 1 if part is None else part.T
            return rows

        fields = ((*batch.feeds, batch.targets, batch.importance) for batch in train.batches)
        known = 1.0 * (~np.isnan(self._graph.scale_targets(raw))).sum(axis=0)
        return [*map(in_rows, zip(*fields, strict=True)), known]

    def _gradient(self, point: Point, subset: Subset) -> Vector:
        with np.errstate(all="ignore"):
            return self._penalised(self._error_gradient(point, subset), point.weights)

    def _penalised(self, total: Vector, weights: Vector) -> Vector:
        graph = self._graph
        if self._penalty:
            total += 2 * self._penalty / graph.weight_count * weights
        return total if graph.free is None else total[graph.free]

    def _slope(self, batch: Batch, outputs: Matrix) -> Matrix:
        """Return the derivative of the error by each scaled output."""
        slope: Matrix = self.performance.slope(batch.targets, outputs)
        slope *= self._slope_scale
        if batch.importance is not None:
            slope *= batch.importance
        return slope

    def _error_gradient(self, point: Point, subset: Subset) -> Vector:
        def of_batch(job: tuple[Batch, list[Activity]]) -> Vector:
            batch, activities = job
            self.checkpoint()
            with np.errstate(all="ignore"):
                slope = self._slope(batch, scaled_outputs(self._graph, activities))
                return gradient(self._graph, point.weights, activities, slope)

        jobs = list(zip(subset.batches, point.activities, strict=True))
        total: Vector = reduce(np.add, spread(of_batch, jobs, self._work(subset)))
        return total

    def gauss_newton(self, w: Vector) -> Matrix:
        row_scale = np.sqrt(self._slope_scale[:, 0] / 2 * (self._steady_curvature or 1))
        matrix = self._error_curvature(self._point(w), row_scale)
        if self._penalty:
            matrix.flat[:: len(matrix) + 1] += self._penalty / self._graph.weight_count
        return matrix

    @cached_property
    def _steady_curvature(self) -> float | None:
        """The curvature of the loss, if it is the same for all outputs."""
        assert self.performance.curvature is not None
        curvature = self.performance.curvature(np.full(1, 0.5))
        return curvature if isinstance(curvature, float) else None

    def _element_scale(self, batch: Batch, outputs: Matrix) -> Matrix | None:
        """Return what each row of J is multiplied by, beyond its output's scale."""
        squared = batch.importance
        if self._steady_curvature is None and self.performance.curvature:
            squared = self.performance.curvature(outputs) * (1 if squared is None else squared)
        return None if squared is None else np.sqrt(squared)

    def _error_curvature(self, point: Point, row_scale: Vector) -> Matrix:
        graph, train = self._graph, self._train
        heights = [len(batch.importance) for batch in train.batches if batch.importance is not None]
        per_element = self._steady_curvature is None or any(rows > 1 for rows in heights)
        builder = GaussNewton(graph, point.weights, row_scale, len(train.indices), per_element)

        def of_batch(job: tuple[Batch, list[Activity]]) -> Sums:
            batch, activities = job
            with np.errstate(all="ignore"):
                scale = self._element_scale(batch, scaled_outputs(graph, activities))
                return builder.sums(activities, scale, self.checkpoint)

        jobs = list(zip(train.batches, point.activities, strict=True))
        sums = spread(of_batch, jobs, self._work(train) * graph.weight_count / 4)
        return builder.assemble(reduce(add_sums, sums))

    def step(self, w: Vector, **states: float) -> Step:
        g = self.gradient(w)
        self._stepped = self._point(w)
        return Step(
            self.network.with_weights(self._stepped.weights), {"gradient": sqrt(g @ g), **states}
        )

    def scores(self, step: Step) -> Scores:
        """Without targets, the one score is the mean squared weight."""
        w, units = step.model.weights, self._to_target_units
        if not self._supervised:
            return Scores(float(np.mean(np.square(w))) if step.perf is None else step.perf)
        found = {"train": step.perf, "validation": nan, "test": nan, "judged": nan}
        for name in self._subsets:
            if name != "train" or step.perf is None:
                losses = self._losses(step.model, name)
                found[name] = self._total(losses, w, units)
                if name == "validation":
                    found["judged"] = self._total(losses, w, self.emphasis)
        return Scores(*found.values())  # type: ignore[arg-type]

    def _losses(self, model: Model, name: str) -> Vector:
        assert isinstance(model, Network)
        subset, w = self._subsets[name], model.weights
        if model.graph is self._graph:
            return (self._point(w) if name == "train" else self._evaluate(w, subset)).losses
        # A design may change the layers, though not how inputs and outputs are scaled.
        samples = getattr(self.split, name)
        outputs = simulate(model.graph, w, Data(self.p.values[:, samples])).outputs.values
        return self._losses_of(self._graph.scale_targets(outputs), subset)

    def perf_of(self, outputs: Matrix) -> float:
        """Return the error, in target units, of these scaled outputs for the training samples."""
        return float(self._to_target_units @ self._losses_of(outputs, self._train))

    def _losses_of(self, y: Matrix, subset: Subset) -> Vector:
        total = np.zeros(len(self.emphasis))
        widths = consecutive([batch.targets.shape[1] for batch in subset.batches])
        for batch, columns in zip(subset.batches, widths, strict=True):
            total += self._loss(batch, y[:, columns])
        return total / subset.divisor

    def _loss(self, batch: Batch, outputs: Matrix) -> Vector:
        loss: Matrix = self.performance.loss(batch.targets, outputs)
        if batch.importance is not None:
            loss *= batch.importance
        by_output: Vector = loss.sum(axis=1)
        return by_output


def sample_weights(t: Data, split: Split, plan: Plan) -> Vector | None:
    wish = plan.methods.weights_by_class
    if wish == "none":
        return None
    if (classes := classes_of(t)) is None:
        raise NndeskError("Class weights need targets that are classes: one-hot, or 0 and 1.")
    weights = classes.balanced_weights(split.train) if wish == "balanced" else np.array(wish)
    if len(weights) != len(classes.names):
        raise NndeskError(
            f"There are {count(len(classes.names), 'class', 'classes')}, "
            f"but {count(len(weights), 'class weight')}."
        )
    return np.where(classes.indices == UNKNOWN, 0, weights[classes.indices])
