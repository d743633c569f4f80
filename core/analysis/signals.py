"""Single signals: where they come from, their power and their spectra."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndesk.core.base.arrays import Matrix, Vector, frozen
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.variables import Variable
from nndesk.core.data.values import Data, DataLike, as_data

LARGEST = 1e100  # its powers must stay finite
DEPTH = 1e-12  # of a spectrum, below its peak


@dataclass(frozen=True, eq=False)
class Signal:
    name: str
    values: Vector
    rate: float = 0  # steps a second; 0 if unknown
    coarse: bool = False  # it came from a sound file of 16 bits or fewer
    fault: str = ""  # why it cannot be used, in its source's terms
    remark: str = ""  # what is amiss with its times

    @classmethod
    def of(cls, value: "Signal | DataLike", name: str) -> "Signal":
        """Take one row or column of numbers, and refuse what no filter can run on."""
        if not isinstance(value, Signal):
            data = as_data(value, f"The {name}")
            if min(data.shape) > 1 or len(data.lengths) > 1:
                raise NndeskError(f"The {name} has {data.describe()}; pick a single one.")
            value = cls(name, data.values.ravel())
        if value.fault:
            raise NndeskError(value.fault)
        if len(bad := np.flatnonzero(~(np.abs(value.values) < LARGEST))):
            raise NndeskError(
                f"The {name} is {value.values[bad[0]]:g} at step {bad[0] + 1:,}. "
                f"A filter needs a number under {LARGEST:g} at every step."
            )
        return value

    @property
    def data(self) -> Data:
        return Data(frozen(self.values), (len(self.values),), variables=(Variable(self.name),))


def decibels(before: Vector, after: Vector) -> float | None:
    """Return how far the power fell; None if there was none. Rounding limits it to 300 dB."""
    first, second = float(before @ before), float(after @ after)
    return float(-10 * np.log10(max(second / first, 1e-30))) if first else None


@dataclass(frozen=True, eq=False)
class Curves:
    """Named curves over one rising axis."""

    x_name: str
    x: Vector
    curves: dict[str, Vector]

    @property
    def span(self) -> tuple[float, float]:
        return float(self.x[0]), float(self.x[-1] if len(self.x) > 1 else self.x[0] + 1)

    @property
    def extremes(self) -> Vector:
        return np.ravel([(y.min(), y.max()) for y in self.curves.values()])


def in_time(signals: dict[str, Vector], rate: float) -> Curves:
    steps = np.arange(max(map(len, signals.values())), dtype=float)
    return Curves("Time (s)", steps / rate, signals) if rate else Curves("Step", steps + 1, signals)


def in_frequency(signals: dict[str, Vector], rate: float) -> Curves:
    """Return each signal's power by frequency in dB, by Welch's method."""
    rows = np.array(list(signals.values()))
    segment = min(max(rows.shape[1] // 4, 64), 8192, rows.shape[1])
    x, powers = np.arange(segment // 2 + 1) * float(rate or 1) / segment, _welch(rows, segment)
    levels = 10 * np.log10(np.maximum(powers, DEPTH * powers.max() or DEPTH))
    unit = "Hz" if rate else "cycles per step"
    return Curves(f"Frequency ({unit})", x, dict(zip(signals, levels, strict=True)))


def _welch(rows: Matrix, segment: int) -> Matrix:
    """Return each row's power by frequency. Loading scipy's own would take half a second."""
    window = np.hanning(segment + 1)[:-1] if segment > 1 else np.ones(1)
    pieces = sliding_window_view(rows, segment, axis=1)[:, :: segment - segment // 2]
    powers: Matrix = np.square(abs(np.fft.rfft(pieces * window / window.sum()))).mean(axis=1)
    powers[:, 1 : (segment + 1) // 2] *= 2  # for the negative frequencies
    return powers
