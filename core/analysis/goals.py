"""What an optimisation is asked: goals for the outputs, and the freedom of each input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, isfinite, isnan, nan

import numpy as np

from nndesk.core.analysis.ranges import known_ranges, variables_of
from nndesk.core.base.arrays import Matrix, Vector, are_whole
from nndesk.core.base.errors import NndeskError, listing, suggestion
from nndesk.core.base.model import Model
from nndesk.core.base.storable import storable
from nndesk.core.base.variables import with_rows
from nndesk.core.data.scaling import row_ranges
from nndesk.core.data.values import Data

MAXIMISE, MINIMISE, TARGET = AIMS = "maximise", "minimise", "target"


@storable("goal")
@dataclass(frozen=True)
class Goal:
    """Among several goals, an output's desirability runs between `low` and `high`."""

    output: str
    aim: str = MAXIMISE
    target: float = nan
    weight: float = 1.0
    low: float = nan  # NaN: as far as the data goes
    high: float = nan

    def __post_init__(self) -> None:
        if self.aim not in AIMS:
            raise NndeskError(f"There is no aim {self.aim}; {suggestion(self.aim, AIMS)}")
        if self.aim == TARGET and not isfinite(self.target):
            raise NndeskError(f"Give the value that {self.output} is to hit.")
        if not 0 < self.weight < np.inf:
            raise NndeskError(f"The weight of {self.output} must be a number above 0.")
        if self.low >= self.high or np.isinf([self.low, self.high]).any():
            raise NndeskError(f"The limits of {self.output} must be finite, the lower one first.")
        if self.aim == TARGET and (self.target < self.low or self.target > self.high):
            raise NndeskError(f"The target of {self.output} must lie within its limits.")

    def within(self, low: float, high: float) -> "Goal":
        """Return it with these limits in place of any that it lacks."""
        room = high - low or 1.0
        if self.aim == TARGET:  # from a target at the edge, it still falls off on both sides
            low = low if low < self.target else self.target - room
            high = high if high > self.target else self.target + room
        low, high = (
            (low if isnan(self.low) else self.low),
            (high if isnan(self.high) else self.high),
        )
        if low >= high:
            low, high = (high - room, high) if isnan(self.low) else (low, low + room)
        return replace(self, low=float(low), high=float(high))

    def merit(self, y: Vector) -> Vector:
        """Return the desirability of Derringer and Suich, before it is cut off at 0 and 1."""
        span = self.high - self.low
        if self.aim != TARGET:
            return (y - self.low if self.aim == MAXIMISE else self.high - y) / span
        side = np.where(y < self.target, self.target - self.low, self.high - self.target)
        found: Vector = 1 - abs(y - self.target) / np.maximum(side, 1e-9 * span)
        return found

    def __str__(self) -> str:
        return f"hit {self.target:g}" if self.aim == TARGET else self.aim


def overall(desirabilities: Matrix, goals: Sequence[Goal]) -> Vector:
    """Return the weighted geometric mean of goals x points."""
    weights = np.array([[goal.weight] for goal in goals])
    mean: Vector = np.prod(desirabilities ** (weights / weights.sum()), axis=0)
    return mean


@storable("freedom")
@dataclass(frozen=True)
class Freedom:
    """The values that an input may take: `low` to `high`, or for text its `choices`."""

    name: str
    low: float = 0.0
    high: float = 0.0
    whole: bool = False
    choices: tuple[str, ...] = ()

    @property
    def is_fixed(self) -> bool:
        return len(self.choices) == 1 if self.choices else self.low == self.high

    @property
    def is_discrete(self) -> bool:
        return self.whole or bool(self.choices)

    @property
    def span(self) -> tuple[float, float]:
        """The ends of the search; choices go by their place."""
        if self.choices:
            return 0, len(self.choices) - 1
        if not (isfinite(self.low) and isfinite(self.high)):
            raise NndeskError(f"Give bounds or a fixed value for {self.name}.")
        if self.low > self.high:
            raise NndeskError(f"The lower bound of {self.name} is above the upper one.")
        if self.is_fixed or not self.whole:
            return self.low, self.high
        if ceil(self.low) > floor(self.high):
            raise NndeskError(
                f"{self.name} is taken as a whole number, and there is none from {self.low:g} "
                f"to {self.high:g}."
            )
        return ceil(self.low), floor(self.high)

    def __str__(self) -> str:
        if self.is_fixed:
            return "fixed"
        numbers = f"{self.low:g} to {self.high:g}{', whole' * self.whole}"
        return listing(self.choices, "or", 6) or numbers


def usual_freedoms(model: Model, p: Data | None) -> tuple[Freedom, ...]:
    """Return the training range of each input. One is whole if all its values in `p` are."""
    ranges, variables, found = known_ranges(model), variables_of(model, p), []
    if p is not None and np.isnan(ranges).any():
        ranges = np.where(np.isnan(ranges), row_ranges(p.values), ranges)
    for variable, rows in with_rows(variables):
        if variable.categories:
            met = zip(variable.categories, ranges[rows, 1], strict=True)
            choices = tuple(name for name, high in met if high) or variable.categories
            found.append(Freedom(variable.name, choices=choices))
        else:
            whole = p is not None and are_whole(p.values[rows])
            low, high = ranges[rows.start].tolist()
            found.append(Freedom(variable.name, low, high, whole))
    return tuple(found)
