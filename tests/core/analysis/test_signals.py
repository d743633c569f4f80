import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import welch

from nndesk.core.analysis.signals import in_frequency


@pytest.mark.parametrize(
    ("steps", "segment"), [(1, 1), (2, 2), (9, 9), (100, 64), (1001, 250), (1005, 251)]
)
def test_the_spectrum_is_scipys(steps, segment):
    signal = np.random.default_rng(steps).normal(size=steps)
    x, powers = welch(signal, 8000, nperseg=segment, detrend=False, scaling="spectrum")
    found = in_frequency({"a": signal}, 8000)
    assert_allclose(found.x, x)
    assert_allclose(found.curves["a"], 10 * np.log10(powers), atol=1e-9)
