"""Processing: steps fitted to data once, then applied to inputs and undone on outputs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.base.registry import Registry
from nndesk.core.base.turns import give_way
from nndesk.core.functions.transfer import Span

SKEWED = 1.0  # the skewness from which a row counts as having a long tail
SKEW_SAMPLES = 20_000  # are enough to tell


@dataclass(frozen=True, eq=False)
class Rescale:
    """y = (x - offset) gain + base, row by row."""

    name: str
    offset: Vector
    gain: Vector
    base: Vector

    @property
    def span(self) -> Span:
        """Where mapminmax put the rows. No upper end is kept: this is the lower's usual partner."""
        low = float(self.base[np.abs(self.base).argmax()])
        return low, -low if low < 0 else 1 - low if low < 0.5 else low + 1

    def apply(self, x: Matrix) -> Matrix:
        y = x - self.offset[:, None]
        y *= self.gain[:, None]
        y += self.base[:, None]
        return y

    def reverse(self, y: Matrix) -> Matrix:
        return (y - self.base[:, None]) / self.gain[:, None] + self.offset[:, None]


@dataclass(frozen=True, eq=False)
class KeepRows:
    """Drops constant rows; in reverse, puts their values back."""

    name: str
    keep: Indices
    constants: Vector  # one for each original row

    def apply(self, x: Matrix) -> Matrix:
        return x[self.keep]

    def reverse(self, y: Matrix) -> Matrix:
        x = np.repeat(self.constants[:, None], y.shape[1], axis=1)
        x[self.keep] = y
        return x


@dataclass(frozen=True, eq=False)
class FillUnknowns:
    """Replaces NaN by the row's mean, and follows each such row with one of flags: 1 if known."""

    name: str
    unknown: Indices  # the rows that may hold NaN
    means: Vector  # one for each of those

    def apply(self, x: Matrix) -> Matrix:
        missing, filled = np.isnan(x[self.unknown]), x.copy()
        filled[self.unknown] = np.where(missing, self.means[:, None], x[self.unknown])
        return np.insert(filled, self.unknown + 1, ~missing, axis=0)

    def reverse(self, y: Matrix) -> Matrix:
        flags = self.unknown + np.arange(1, len(self.unknown) + 1)
        x = np.delete(y, flags, axis=0)
        x[self.unknown] = np.where(y[flags] < 0.5, np.nan, x[self.unknown])
        return x


@dataclass(frozen=True, eq=False)
class Rotate:
    """y = axes x, where the axes are orthonormal rows."""

    name: str
    axes: Matrix
    spans: Matrix  # of each new row in the data that it was fitted to: rows x 2

    def apply(self, x: Matrix) -> Matrix:
        return self.axes @ x

    def reverse(self, y: Matrix) -> Matrix:
        return self.axes.T @ y


@dataclass(frozen=True, eq=False)
class Compress:
    """Shortens the long tail of some rows: y = sign(u) log(1 + |u|), with u = (x - origin) / scale.

    Unlike a plain logarithm, it has a value for any new x.
    """

    name: str
    rows: Indices
    origin: Vector  # one for each of those
    scale: Vector

    def apply(self, x: Matrix) -> Matrix:
        y = x.copy()
        y[self.rows] = compressed(x[self.rows], self.origin[:, None], self.scale[:, None])
        return y

    def reverse(self, y: Matrix) -> Matrix:
        x, own = y.copy(), y[self.rows]
        stretched = self.scale[:, None] * np.sign(own) * np.expm1(abs(own))
        x[self.rows] = self.origin[:, None] + stretched
        return x


def compressed(x: Any, origin: Any, scale: Any) -> Any:
    u = (x - origin) / scale
    return np.sign(u) * np.log(1 + abs(u))


Stage = Rescale | KeepRows | FillUnknowns | Rotate | Compress


@dataclass(frozen=True)
class Wishes:
    span: Span = (-1, 1)  # where mapminmax puts the rows
    maxfrac: float = 0.0  # processpca drops components with a smaller share of the variance


@dataclass(frozen=True, eq=False)
class Processing:
    """Stages in the order in which they apply."""

    stages: tuple[Stage, ...] = ()

    @classmethod
    def fit(cls, names: Iterable[str], x: Matrix, **wishes: Any) -> "Processing":
        """Fit the named functions to `x` in turn. `wishes` are the fields of `Wishes`."""
        fitted = cls()
        for name in names:
            if stage := PROCESSORS[name].fit(fitted.apply(x), Wishes(**wishes)):
                fitted = cls((*fitted.stages, stage))
        return fitted

    def apply(self, x: Matrix) -> Matrix:
        for stage in self.stages:
            x = stage.apply(x)
        return x

    def reverse(self, y: Matrix) -> Matrix:
        for stage in reversed(self.stages):
            y = stage.reverse(y)
        return y

    def ranges(self, raw: Matrix) -> Matrix:
        """Return the range of each processed row, given those of the raw ones."""
        for stage in self.stages:
            if isinstance(stage, FillUnknowns):
                raw = np.insert(raw, stage.unknown + 1, [0, 1], axis=0)
            else:
                raw = stage.spans if isinstance(stage, Rotate) else stage.apply(raw)
        return raw

    def names(self, raw: list[str]) -> list[str]:
        """Name each processed row, given the names of the raw ones."""
        names = np.array(raw, dtype=object)
        for stage in self.stages:
            if isinstance(stage, KeepRows):
                names = names[stage.keep]
            elif isinstance(stage, FillUnknowns):
                names = np.insert(names, stage.unknown + 1, names[stage.unknown] + " known")
            elif isinstance(stage, Rotate):
                names = np.array([f"PC{k + 1}" for k in range(len(stage.axes))], dtype=object)
        return list(names)

    def dropped(self, raw: list[str]) -> list[str]:
        """Return the names of the raw rows that are left out as constants."""
        row_by_row = Processing(tuple(s for s in self.stages if not isinstance(s, Rotate)))
        kept = set(row_by_row.names(raw))
        return [name for name in raw if name not in kept]

    @property
    def tolerated(self) -> Indices:
        """The raw rows that may hold NaN."""
        first = self.stages[0] if self.stages else None
        return first.unknown if isinstance(first, FillUnknowns) else np.arange(0)

    def describe(self) -> str:
        """Name the stages that change values."""
        return ", ".join(stage.name for stage in self.stages if not isinstance(stage, KeepRows))

    def units(self, rows: int) -> Vector:
        """Return, for each processed row, how many raw units one of its units is."""
        units = np.ones(rows)
        for stage in self.stages:
            assert isinstance(stage, KeepRows | Rescale), "outputs are processed row by row"
            units = units[stage.keep] if isinstance(stage, KeepRows) else units / stage.gain
        return units


@dataclass(frozen=True)
class Processor:
    """`fit(x, wishes)` gives the stage, or None if it would change nothing."""

    name: str
    title: str
    formula: str
    fit: Callable[[Matrix, Wishes], Stage | None]


def row_ranges(x: Matrix) -> Matrix:
    """Return each row's lowest and highest known value: rows x 2."""
    return np.column_stack([np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)])


def _rescale(name: str, offset: Vector, width: Vector, base: float, new_width: float) -> Rescale:
    varies = np.isfinite(width) & (width > 0)  # other rows pass unchanged
    gain = new_width / np.where(varies, width, new_width)
    return Rescale(name, np.where(varies, offset, 0), gain, np.where(varies, float(base), 0))


def _fit_min_max(x: Matrix, wishes: Wishes) -> Stage:
    low, high = row_ranges(x).T
    return _rescale("mapminmax", low, high - low, wishes.span[0], np.ptp(wishes.span))


def _fit_standard(x: Matrix, wishes: Wishes) -> Stage:
    known, (low, high) = np.isfinite(x), row_ranges(x).T
    counts = known.sum(axis=1)
    mean = np.where(known, x, 0).sum(axis=1) / np.maximum(counts, 1)
    squares = np.square(np.where(known, x - mean[:, None], 0)).sum(axis=1)
    return _rescale(
        "mapstd", mean, np.sqrt(squares / np.maximum(counts - 1, 1)) * (high > low), 0, 1
    )


def _fit_constant_rows(x: Matrix, wishes: Wishes) -> Stage | None:
    low, high = row_ranges(x).T
    keep = np.flatnonzero(high > low)
    return KeepRows("removeconstantrows", keep, low) if 0 < len(keep) < len(x) else None


def _fit_unknowns(x: Matrix, wishes: Wishes) -> Stage | None:
    unknown = np.flatnonzero(np.isnan(x).any(axis=1))
    return (
        FillUnknowns("fixunknowns", unknown, np.nanmean(x[unknown], axis=1))
        if len(unknown)
        else None
    )


def _fit_components(x: Matrix, wishes: Wishes) -> Stage:
    variances, vectors = np.linalg.eigh(x @ x.T)
    shares = variances[::-1] / (variances.sum() or 1)
    # What rounding leaves of a row that depends on the others is no component.
    axes = vectors.T[::-1][: max(np.count_nonzero(shares > max(wishes.maxfrac, 1e-12)), 1)]
    axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1))
    return Rotate("processpca", axes, row_ranges(axes @ x))


def _skewness(x: Vector) -> float:
    centred = (x - x.mean()) / np.ptp(x)
    return float(np.mean(centred**3) / np.mean(centred**2) ** 1.5)


def _fit_tails(x: Matrix, wishes: Wishes) -> Stage | None:
    """The origin is the short end of a skewed row, and the scale that which leaves least skew."""
    found = []
    for row, values in enumerate(x[:, :: x.shape[1] // SKEW_SAMPLES + 1]):
        give_way()
        levels = np.unique(known := values[np.isfinite(values)])
        if len(levels) > 3 and abs(skew := _skewness(known)) > SKEWED:
            origin, nearest = levels[:2] if skew > 0 else levels[:-3:-1]
            scales = np.geomspace(abs(nearest - origin), np.ptp(levels), 12)
            left = [abs(_skewness(compressed(known, origin, scale))) for scale in scales]
            found.append((row, origin, scales[np.argmin(left)]))
    return Compress("deskew", *map(np.array, zip(*found, strict=True))) if found else None


PROCESSORS = Registry[Processor]("processing function")

for _processor in (
    Processor(
        "removeconstantrows", "Drop constants", "drop rows with max = min", _fit_constant_rows
    ),
    Processor("mapminmax", "Scale to a range", "y = 2 (x − min) / (max − min) − 1", _fit_min_max),
    Processor("mapstd", "Standardise", "y = (x − mean) / standard deviation", _fit_standard),
    Processor("processpca", "Principal components", "rotate to uncorrelated rows", _fit_components),
    Processor(
        "deskew", "Compress long tails", "y = log(1 + (x − min) / scale) if skewed", _fit_tails
    ),
    Processor("fixunknowns", "Fill in unknowns", "NaN becomes the mean, and a flag", _fit_unknowns),
):
    PROCESSORS.add(_processor)
