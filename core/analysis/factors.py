"""A model's inputs as a person sets them: each one number or one category, with its range."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10

import numpy as np

from nndesk.core.analysis.ranges import known_ranges, variables_of
from nndesk.core.analysis.scene import Scene
from nndesk.core.base.arrays import Matrix, Vector, are_whole
from nndesk.core.base.errors import NndeskError, suggestion
from nndesk.core.base.params import Param
from nndesk.core.base.variables import Variable, with_rows
from nndesk.core.network.network import has_delays

LARGEST = 1e100  # beyond it, plots overflow
STEPS = 200  # at least, across a range


def input_columns(scene: Scene) -> list[tuple[Variable, slice]]:
    """Return each input with its rows. A closed loop's series only starts it, and is left out."""
    model, variables = scene.model, variables_of(scene.model, scene.p)
    columns = with_rows(variables)
    if not (has_delays(model) and model.graph.warm_up):
        return columns
    graph = model.graph
    first = graph.input_rows[-1].start
    past = [
        (Variable(f"Past {name}"), slice(row, row + 1))
        for row, name in enumerate(scene.output_names, first)
    ]
    return [each for each in columns if each[1].start < first] + past * (not graph.is_closed)


@dataclass(frozen=True, eq=False)
class Factor:
    """Its setting is a number, or the place of a category."""

    name: str
    categories: tuple[str, ...]
    rows: slice
    low: float
    high: float
    samples: Vector  # the settings in the data, without the unknown ones
    step: float = 1  # the smallest move worth making

    @classmethod
    def of(cls, variable: Variable, rows: slice, scene: Scene, ends: Vector) -> "Factor":
        """`ends` is the range that the model knows, if it knows one."""
        name, categories = variable.name, variable.categories
        values = scene.p.values[rows] if scene.p else np.empty((variable.width, 0))
        if not (finite := np.isfinite(values).all(axis=0)).all():
            values = values[:, finite]
        if categories:
            return cls(name, categories, rows, 0, len(categories) - 1, 1.0 * values.argmax(axis=0))
        known = values[0]
        if not np.isfinite(ends).all():
            ends = known if len(known) else scene.model.input_ranges[rows.start]
        made = cls(name, (), rows, float(ends.min()), float(ends.max()), known)
        step = 10.0 ** floor(log10((made.high - made.low) / STEPS or 1))
        return replace(made, step=max(step, 1) if made.is_whole else step)

    @cached_property
    def is_whole(self) -> bool:
        return bool(len(self.samples)) and are_whole(self.samples)

    @property
    def usual(self) -> float:
        """The mean, or the commonest category. Without data, the middle of the range."""
        if self.categories:
            return float(np.bincount(self.samples.astype(int), minlength=1).argmax())
        return self.nearest(float(np.mean(self.samples if len(self.samples) else self.span)))

    @property
    def span(self) -> tuple[float, float]:
        return self.low, self.high

    def nearest(self, setting: float, span: tuple[float, float] | None = None) -> float:
        """Return a round setting within the range, or within `span`."""
        low, high = span or self.span
        if not low < setting < high:
            return low if setting <= low else high
        return min(max(round(setting, -round(log10(self.step))) + 0.0, low), high)

    def read(self, value: object) -> float:
        """Return the setting for a number, a category's name or typed text."""
        if not self.categories:
            spec = Param(default=0.0, label=self.name, help="", kind=float)
            try:
                setting = float(spec.check(str(value).replace("−", "-")))
            except NndeskError:
                given = str(value).strip() or "empty"
                raise NndeskError(f"{self.name} must be a number, not {given}.") from None
            if abs(setting) > LARGEST:
                raise NndeskError(f"{self.name} must lie within ±{LARGEST:g}.")
            return setting
        if value not in self.categories:
            hint = suggestion(str(value), self.categories)
            raise NndeskError(f"{self.name} has no category {value}; {hint}")
        return self.categories.index(value)

    def value(self, setting: float) -> float | str:
        return self.categories[int(setting)] if self.categories else float(setting)

    def text(self, setting: float) -> str:
        if self.categories:
            return self.categories[int(setting)]
        digits = floor(log10(max(abs(setting), self.step)) - log10(self.step)) + 2
        return f"{setting:.{min(max(digits, 6), 15)}g}"

    def encoded(self, settings: Vector) -> Matrix:
        """Return its rows of the model's inputs."""
        if self.categories:
            return np.equal.outer(np.arange(len(self.categories)), settings).astype(float)
        return settings[None]


def factors_of(scene: Scene) -> list[Factor]:
    ranges = known_ranges(scene.model)
    return [Factor.of(each, rows, scene, ranges[rows.start]) for each, rows in input_columns(scene)]
