"""Whether one layer of threshold neurons can give the targets, and with which weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from nndesk.core.analysis.outcomes import outcomes_of
from nndesk.core.analysis.separation import Mask, Obstruction, Plane, separate
from nndesk.core.base.arrays import Matrix, Vector
from nndesk.core.base.errors import NndeskError, count, listing
from nndesk.core.base.parallel import one_blas_thread
from nndesk.core.data.classes import UNKNOWN, Classes
from nndesk.core.data.values import DataLike, as_data
from nndesk.core.network.network import Network
from nndesk.core.training.checks import check_inputs, paired

MOST_CLASSES = 30  # for class numbers, and for testing pairs


@dataclass(frozen=True, eq=False)
class Check:
    """One question: can a plane part the samples of `sides[1]`, which fire, from `sides[0]`?"""

    name: str
    sides: tuple[str, str]
    fires: Mask  # over all the samples
    rests: Mask
    answer: Plane | Obstruction

    @property
    def separable(self) -> bool:
        return isinstance(self.answer, Plane)

    @property
    def verdict(self) -> str:
        return f"{self.name}: {'separable' if self.separable else 'not separable'}"

    def explanation(self, names: Sequence[str]) -> str:
        """Give the plane in terms of the inputs' `names`, or say why there is none."""
        if isinstance(found := self.answer, Plane):
            total = weighted_sum([*found.weights, found.bias], [*names, ""])
            return f"{total} is positive for {self.sides[1]} and negative for {self.sides[0]}."
        on, off = (
            f"{_samples(found.samples[found.fires == side])} ({self.sides[side]})"
            for side in (True, False)
        )
        if len(found.samples) == 2:
            return f"The inputs of {on} are the same as those of {off}."
        one, other = (
            text if (found.fires == side).sum() == 1 else f"a weighted mean of {text}"
            for text, side in [(on, True), (off, False)]
        )
        return f"One point is both {one} and {other}, so it would have to lie on both sides."

    def as_json(self) -> dict[str, Any]:
        """Samples are numbered from 1."""
        common = {"name": self.name, "separable": self.separable}
        if isinstance(found := self.answer, Plane):
            return common | {"weights": found.weights.tolist(), "bias": found.bias}
        return common | {
            "samples": (found.samples + 1).tolist(),
            "sides": [self.sides[side] for side in found.fires.tolist()],
            "shares": found.shares.tolist(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Separability:
    checks: tuple[Check, ...]  # one for each output neuron of a perceptron
    pairs: tuple[Check, ...]  # of classes, if there are three or more
    input_names: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.separable

    def __repr__(self) -> str:
        return self.summary

    @property
    def separable(self) -> bool:
        """Whether a perceptron can give every target."""
        return all(check.separable for check in self.checks)

    @property
    def weights(self) -> Matrix:
        """Neurons x inputs, in the units of the data."""
        return np.array([plane.weights for plane in self._planes()])

    @property
    def bias(self) -> Vector:
        return np.array([plane.bias for plane in self._planes()])

    @property
    def obstruction(self) -> list[int]:
        """The samples, from 0, that rule out the first plane that is missing; empty if none is."""
        answers = (check.answer for check in self.checks)
        return next((a.samples.tolist() for a in answers if isinstance(a, Obstruction)), [])

    def _planes(self) -> list[Plane]:
        if not self.separable:
            raise NndeskError(f"There are no such weights. {self.summary}")
        return [check.answer for check in self.checks if isinstance(check.answer, Plane)]

    @property
    def summary(self) -> str:
        shape = {1: "threshold", 2: "line"}.get(len(self.input_names), "plane")
        if self.separable:
            return "Linearly separable: a perceptron can get every sample right."
        if len(self.checks) == 1:
            return f"Not linearly separable: no {shape} parts the two classes."
        failed = listing((check.name for check in self.checks if not check.separable), most=4)
        text = f"Not linearly separable: there is no {shape} for {failed}."
        if self.pairs and all(pair.separable for pair in self.pairs):
            text += " Each pair of classes is separable, though."
        return text

    def as_text(self) -> str:
        checks = *self.checks, *self.pairs
        lines = (f"{check.verdict}. {check.explanation(self.input_names)}" for check in checks)
        return "\n".join([self.summary, *lines])

    def as_json(self) -> dict[str, Any]:
        return {
            "separable": self.separable,
            "summary": self.summary,
            "inputs": list(self.input_names),
            "checks": [check.as_json() for check in self.checks],
            "pairs": [pair.as_json() for pair in self.pairs],
        }

    def applied_to(self, net: Network, p: DataLike) -> Network:
        """Return the perceptron `net` with these planes, as they are after its input scaling."""
        graph, weights = net.graph, self.weights
        shape = net.output_size, len(net.input_ranges)
        if not is_perceptron(net) or shape != weights.shape:
            raise NndeskError(
                f"These weights are for one threshold layer with a bias and no delays, with "
                f"{count(weights.shape[1], 'input')} and {count(len(weights), 'neuron')}."
            )
        source, x = graph.inputs[0], as_data(p, "Inputs").values
        rows = len(source.scaled_ranges)
        with np.errstate(all="ignore"):
            raw = source.processing.reverse(np.column_stack([np.zeros(rows), np.eye(rows)]))
            scaled = weights @ (raw[:, 1:] - raw[:, :1])
        net = net.with_weights(np.vstack([weights @ raw[:, 0] + self.bias, scaled.T]).ravel())
        for check, answers in zip(self.checks, net.respond(x), strict=True):
            if not ((answers[check.fires] > 0).all() and (answers[check.rests] <= 0).all()):
                raise NndeskError(
                    "This network's input processing loses something that the plane needs. "
                    "Create a perceptron with no scaling."
                )
        return net


def is_perceptron(net: Network) -> bool:
    """Whether it is one threshold layer whose weights a plane for each neuron would fill."""
    graph, layer = net.graph, net.graph.layers[0]
    single = len(graph.layers) == len(graph.inputs) == len(graph.connections) == 1
    plain = layer.bias and graph.wiring[0].is_affine and not graph.has_delays
    return single and plain and layer.function.is_threshold


def separability(p: DataLike, t: DataLike) -> Separability:
    """Find out whether planes can part the classes in `t`.

    `p` is inputs x samples. `t` holds rows of 0 and 1 (or -1 and 1), one-hot columns, or a row of
    class numbers. Samples with a NaN target are left out.

    >>> nn.separability([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]).obstruction
    [0, 1, 2, 3]
    """
    inputs = as_data(p, "Inputs")
    targets = paired(inputs, as_data(t, "Targets"))
    check_inputs(inputs, np.arange(0))
    x, checks, pairs = inputs.values, list[Check](), list[Check]()
    with one_blas_thread():
        for outcome in outcomes_of(targets, targets.variables):
            rows = targets.values[outcome.rows]
            target = outcome.name if targets.variables else targets.row_names("t")[outcome.rows][0]
            classes = outcome.classes or _numbered_classes(target, rows[0])
            names, known = classes.names, classes.indices != UNKNOWN
            members = [classes.indices == k for k in range(len(names))]
            if len(rows) == 1 and len(names) == 2:
                off, on = (f"{target} = {name}" for name in names)
                checks.append(_check(x, target, (off, on), members[1], members[0]))
                continue
            for name, own in zip(names, members, strict=True):
                title = f"{name} against the rest"
                checks.append(_check(x, title, ("the rest", name), own, known & ~own))
            for i, j in (
                combinations(range(len(names)), 2) if 2 < len(names) <= MOST_CLASSES else ()
            ):
                title = f"{names[i]} against {names[j]}"
                pairs.append(_check(x, title, (names[j], names[i]), members[i], members[j]))
    return Separability(tuple(checks), tuple(pairs), tuple(inputs.row_names("p")))


def _numbered_classes(name: str, row: Vector) -> Classes:
    values = np.unique(row[~np.isnan(row)])
    if len(values) > MOST_CLASSES or (len(values) > 2 and (values % 1).any()):
        raise NndeskError(
            f"Separability is a question about classes, but the target {name} has "
            f"{len(values):,} different values. Use 0 and 1, or up to {MOST_CLASSES} class numbers."
        )
    names = tuple(f"{'class ' * (len(values) != 2)}{value:.12g}" for value in values)
    return Classes(names, np.where(np.isnan(row), UNKNOWN, values.searchsorted(row)))


def _check(x: Matrix, name: str, sides: tuple[str, str], fires: Mask, rests: Mask) -> Check:
    used = np.flatnonzero(fires | rests)
    answer = separate(x if len(used) == len(fires) else x[:, used], fires[used])
    if isinstance(answer, Obstruction):
        answer = Obstruction(used[answer.samples], answer.fires, answer.shares)
    return Check(name, sides, fires, rests, answer)


def _samples(indices: np.ndarray) -> str:
    return f"sample{'s' * (len(indices) > 1)} {listing(indices + 1)}"


def weighted_sum(weights: Sequence[float], names: Sequence[str]) -> str:
    """Return such as "2 p1 − p2 + 3", where the constant's name is empty."""
    terms = []
    for weight, name in zip(weights, names, strict=True):
        if weight:
            size = "" if name and abs(weight) == 1 else repr(abs(float(weight))).removesuffix(".0")
            terms.append(f"{'−' if weight < 0 else '+'} {size} {name}")
    text = " ".join(" ".join(terms).split()) or "+ 0"
    return text[2:] if text[0] == "+" else "−" + text[2:]
