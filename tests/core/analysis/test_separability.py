import numpy as np
import pytest
import scipy.optimize
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

import nndesk.core as nn
from nndesk.core.analysis.boolean import corners
from nndesk.core.analysis.separability import separability
from nndesk.core.analysis.separation import _solve
from nndesk.core.data.tables import read_table, select


def feasible(p, t):
    """The plain program, over all the samples at once."""
    rows = np.where(t, -1, 1)[:, None] * np.vstack([p, np.ones(len(t))]).T
    return linprog(np.zeros(len(p) + 1), rows, -np.ones(len(t)), bounds=(None, None)).success


def answers(found, p):
    return found.weights @ p + found.bias[:, None] >= 0


def test_gates():
    found = separability(corners(2), [[0, 0, 0, 1], [0, 1, 1, 1]])
    assert (found.weights.tolist(), found.bias.tolist()) == ([[2, 2], [2, 2]], [-3, -1])
    found = separability(corners(2), [[0, 0, 0, 1], [0, 1, 1, 0]])
    assert not found and found.obstruction == [0, 1, 2, 3]
    with pytest.raises(nn.NndeskError, match="no line for t2"):
        _ = found.weights


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_hold_in_any_units_and_obstructions_are_minimal(seed):
    draw = np.random.default_rng(seed)
    p = draw.normal(size=(draw.integers(1, 6), draw.integers(3, 300)))
    p = np.round(p) if seed % 3 == 0 else p
    p = np.vstack([p, 2 * p[0]]) if seed % 4 == 1 else p
    t = draw.normal(size=len(p)) @ p + seed % 2 * 0.2 * draw.normal(size=p.shape[1]) > 0.1
    rescaled = (p + draw.integers(-9999, 9999, (len(p), 1))) * 10.0 ** draw.integers(
        -12, 12, (len(p), 1)
    )
    found = separability(rescaled, t)
    assert found.separable == feasible(p, t)
    if found:
        assert_array_equal(answers(found, rescaled)[0], t)
    else:
        few = np.array(found.obstruction)
        assert not feasible(p[:, few], t[few])
        assert all(feasible(p[:, few[few != k]], t[few[few != k]]) for k in few)


@pytest.mark.parametrize("gap", [1e-4, 1e-8, 1e-11])
def test_a_narrow_gap_and_a_far_outlier(gap):
    p = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    p = np.hstack([p, [[-0.5, 0.5, 0, 1e12], [-0.5, 0.5, gap, 0]]])
    t = p[1] > p[0]
    assert_array_equal(answers(separability(p, t), p)[0], t)


@pytest.mark.parametrize(("gap", "least"), [(1e-8, 30), (1e-11, 25)])
def test_a_third_of_the_samples_may_line_a_narrow_gap(gap, least):
    """The others are refused, as rounding hides the answer; none is called inseparable."""
    right = []
    for draw in map(np.random.default_rng, range(30)):
        p, w = draw.normal(size=(6, 150)), draw.normal(size=6)
        sums = w @ p - 0.1
        p[:, ::3] -= np.outer(w, sums - gap * np.sign(sums))[:, ::3] / (w @ w)
        try:
            found = separability(p, sums > 0)
        except nn.NndeskError:
            continue
        right.append(found.separable and (answers(found, p)[0] == (sums > 0)).all())
    assert all(right) and len(right) >= least


def test_an_answer_of_the_solver_that_is_no_optimum_is_not_taken(monkeypatch):
    faults, solve = [np.eye(4)[0]], scipy.optimize.nnls
    monkeypatch.setattr(
        scipy.optimize, "nnls", lambda *a, **k: (faults.pop(), 0) if faults else solve(*a, **k)
    )
    assert _solve(np.array([[1.0, 1, 3, 4], [1, -1, 0, 2]]))[2] == pytest.approx([0.5, 0.5, 0, 0])


def test_points_in_line_but_for_rounding_are_not_separable():
    assert separability([[0.1, 0.2, 0.3], [0.7, 0.8, 0.9]], [1, 0, 1]).obstruction == [0, 1, 2]


def test_many_samples():
    draw = np.random.default_rng(1)
    p = draw.normal(size=(20, 30_000))
    t = draw.normal(size=20) @ p > 0.3
    assert_array_equal(answers(separability(p, t), p)[0], t)
    t[777] ^= True
    found = separability(p, t).checks[0].answer
    assert 777 in found.samples
    assert_allclose(p[:, found.samples] @ (found.shares * (2 * found.fires - 1)), 0, atol=1e-12)


def test_only_setosa_is_separable_among_the_irises(tables):
    iris = select(read_table(tables / "iris.csv"), ["Species"])
    found = separability(iris.inputs, iris.targets)
    assert [check.separable for check in found.checks] == [True, False, False]
    assert [check.separable for check in found.pairs] == [True, True, False]


def test_class_numbers_missing_targets_and_one_class():
    found = separability([9, 1, 2, 3], [np.nan, 1, 2, 3])
    assert found.obstruction == [1, 2, 3] and "Each pair" in found.summary
    assert separability([1, 2], [1, 1]).bias == [1]
    assert "are the same" in separability([1, 1], [0, 1]).as_text()
    with pytest.raises(nn.NndeskError, match="about classes"):
        separability([1, 2, 3], [0.5, 1.5, 2.5])


@pytest.mark.parametrize("scaling", ["none", "mapminmax", "mapstd", "processpca"])
def test_the_plane_becomes_a_perceptron(scaling):
    p = np.vstack([corners(3) * [[1000], [0.01], [1]] + 50, np.full(8, 7)])
    t = [[-1, -1, -1, -1, -1, 1, 1, 1], [1, 1, -1, -1, 1, 1, -1, -1]]
    net = separability(p, t).applied_to(nn.newp(p, t, scaling=scaling, transfer="hardlims"), p)
    assert_array_equal(nn.sim(net, p), t)
